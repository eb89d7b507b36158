"""Whether money that changed hands is this trip's."""

from signal_service.mentions.places import Named
from signal_service.rules.money.books import Books
from signal_service.rules.money.passages import ABOUT_MONEY, Passage, Sum
from signal_service.rules.money.things import OF_TRAVEL, hits_in, unexplained
from tripgraph.likeness import Likeness

# In days.
_LONG_STAY = 21


def is_the_trips(books: Books, passage: Passage) -> bool:
    if passage.clause.subject in ("companion", "outsider") and not _is_paid_for_us(books, passage):
        return False
    if _is_strangers(passage) or (passage.has("evening_out") and books.reading.state.people > 1):
        return False
    # A bonus may be what a tour is paid with.
    is_of_home = passage.says_itself("unrelated") and not (passage.has("windfall") and passage.says_itself("paid"))
    if passage.has("for_trip") or (passage.thing.category in OF_TRAVEL and not is_of_home):
        return True
    if passage.has("living") and books.reading.state.days >= _LONG_STAY and not passage.has("at_home"):
        return True
    if passage.has("unrelated", "long_ago"):
        return passage.has("refund") and bool(books.named(passage, books.paid, Likeness.LABEL))
    reading = books.reading
    has_trip = reading.destinations or books.are_kept or passage.clause.sentence in reading.trip_sentences
    return bool(has_trip or passage.thing.hit or not passage.thing.label)


def _is_strangers(passage: Passage) -> bool:
    """Whether somebody whom the vocabulary doesn't know bought a thing that is new to the chat.

    "Darlene paid 700 for a cruise" is gossip, but "Darlene paid 700 for the ferry" is likely news of the trip.
    """
    message, clause = passage.message, passage.clause
    deed = next(iter(clause.of("buys_something")), None)
    if deed is None or passage.has("ours") or clause.has("subject", "speaker"):
        return False
    before = range(clause.start, deed.start)
    unknown = unexplained(message, before, *ABOUT_MONEY)
    persons = {hit.key for hit in hits_in(message, [before], "buyer")}
    if not unknown or "speaker" in persons or message.tokens[unknown[-1]].word.endswith("ly"):
        return False
    is_name = unknown[-1] == deed.start - 1 and message.said(unknown[-1], deed.start).istitle()
    return is_name or "described" in persons


def _is_paid_for_us(books: Books, passage: Passage) -> bool:
    """Somebody else's payment counts if the words say so, or if it is for what a fellow traveller would buy."""
    if passage.has("ours", "refund") or (passage.says_itself("again") and books.paid):
        return True
    if passage.says_itself("their_fare") and books.reading.state.people > 1 and len(passage.message.clauses) == 1:
        return not _is_elsewhere(books, passage)
    if passage.says_itself("theirs") or _is_elsewhere(books, passage):
        return False
    is_bare_news = passage.has("deposit", "rest") or not (isinstance(passage, Sum) or passage.thing.label)
    if not passage.clause.has("subject") and passage.message.of("member", "child", "dependants"):
        # "The kids were hungry, so stopped and spent 40": it is not they who paid.
        return True
    if passage.is_unpaid and not passage.hits("acquaintance"):
        return True
    if books.pending and (is_bare_news or books.named(passage, books.pending, Likeness.RELATED)):
        return True
    is_fellow = books.reading.state.people != 1 and not passage.hits("acquaintance")
    return is_fellow and passage.thing.hit is not None


def _is_elsewhere(books: Books, passage: Passage) -> bool:
    reading = books.reading
    return any(
        reading.place(named).id not in reading.places and "place" in reading.message.tokens[at].kinds
        for at, named in reading.message.mentions(Named, passage.clause)
    )
