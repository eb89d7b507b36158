"""Whether money that changed hands is this trip's."""

from signal_service.mentions.places import Named
from signal_service.rules.money.books import Books
from signal_service.rules.money.passages import Passage
from tripgraph.likeness import Likeness


def is_the_trips(books: Books, passage: Passage) -> bool:
    if passage.has("for_trip"):
        return True
    if passage.clause.subject in ("companion", "outsider") and not _is_paid_for_us(books, passage):
        return False
    if passage.thing.category in ("transport", "lodging", "activities") and not passage.says_itself("unrelated"):
        return True
    if passage.has("unrelated", "long_ago"):
        return False
    reading = books.reading
    has_trip = reading.destinations or books.are_kept or passage.clause.sentence in reading.trip_sentences
    return bool(has_trip or passage.thing.hit or not passage.thing.label)


def _is_paid_for_us(books: Books, passage: Passage) -> bool:
    """Somebody else's payment counts if the words say so, or if it is for what a fellow traveller would buy."""
    if passage.has("ours", "refund") or (books.pending and _names_pending(books, passage)):
        return True
    reading = books.reading
    elsewhere = any(
        reading.place(named).id not in reading.places and "place" in reading.message.tokens[at].kinds
        for at, named in reading.message.mentions(Named, passage.clause)
    )
    if elsewhere or passage.has("theirs") or reading.state.people == 1:
        return False
    return passage.thing.hit is not None and not passage.clause.has("acquaintance")


def _names_pending(books: Books, passage: Passage) -> bool:
    return not passage.has("theirs") and (
        not passage.thing.label or bool(books.named(passage, books.pending, Likeness.RELATED))
    )
