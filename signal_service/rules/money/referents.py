"""The entries that words without an amount speak of: by name, in a list, or as "it"."""

from itertools import pairwise

from signal_service.mentions.places import Named
from signal_service.rules.money.books import Books
from signal_service.rules.money.passages import Passage, loose_weight, whole
from signal_service.rules.money.things import name_thing
from tripgraph.likeness import Likeness
from tripgraph.v1.ledger_pb2 import LedgerEntry


def entry_meant(books: Books, passage: Passage, entries: list[LedgerEntry]) -> LedgerEntry | None:
    """The entry that the words name; or, where they only say "it", the only one or the one just spoken of."""
    if passage.thing.hit:
        named = books.named(passage, entries, Likeness.RELATED if passage.names("place") else Likeness.SORT)
        nameless = [entry for entry in entries if entry in books.pending and not entry.label]
        # A trip seldom has two balances of one category, whatever they are called.
        category = passage.thing.command().category if passage.has("rest") else None
        alike = [entry for entry in entries if entry in books.pending and entry.category == category]
        return named or next(reversed(nameless), None) or (alike[0] if len(alike) == 1 else None)
    if passage.says_itself("former_one") and books.reading.has_signal("expense"):
        return _replaced(books, entries)
    if passage.has("down_payment") and passage.has("refund") and len(books.deposits) == 1:
        return next((entry for entry in books.deposits[0] if entry in entries), None)
    is_dated = passage.names("date", "day") and not passage.says_itself("paid", "refund")
    if not entries or is_dated or (passage.names("length") and not passage.says_itself("paid")):
        return None
    if passage.names("place"):
        # "Athens is off" is about the trip, and not about its hotel.
        is_dropped = passage.has("cancel", "called_off") and books.reading.has_signal("destination")
        return None if is_dropped or not passage.hits("stand_in") else books.named(passage, entries, Likeness.RELATED)
    if named := books.named(passage, entries, Likeness.RELATED):
        return named
    is_plain = len(entries) == 1 or books.is_recent(entries[-1]) or passage.has("strike", "rest")
    return entries[-1] if is_plain and _only_says_it(books, passage, entries[-1]) else None


def _replaced(books: Books, entries: list[LedgerEntry]) -> LedgerEntry | None:
    """ "The first one" is of the sort that the message has just booked anew, if that has not taken its place."""
    new = [signal.expense for signal in books.reading.signals if signal.HasField("expense")][-1]
    return next((entry for entry in reversed(entries) if not new.entry.id and entry.category == new.category), None)


def _only_says_it(books: Books, passage: Passage, entry: LedgerEntry) -> bool:
    """Words for dropping something may as well be about a place or a companion."""
    message = passage.message
    if passage.says_itself("paid", "unpaid", "refund", "strike"):
        return passage.loose <= (passage.has("rest") or (entry in books.pending and not passage.has("refund")))
    is_about_trip = any(message.mentions(Named)) or passage.clause.has("party")
    if passage.loose or is_about_trip:
        return False
    # An earlier clause may have named what is dropped, in words that the vocabulary lacks.
    says_more = any(loose_weight(message, whole(clause)) > 2 for clause in message.clauses[: passage.clause.index])
    return books.is_recent(entry) or not (passage.has("called_off") or says_more)


def entries_listed(books: Books, passage: Passage) -> list[LedgerEntry]:
    """The pending entries of "the hotel and the tour", unless something else is said of one of them."""
    own = passage.own
    joints = [hit.start for hit in passage.clause.of("link", "and") if hit.start in own[1:]]
    if not joints or (passage.says_itself("cancel") and passage.says_itself("paid", "booked", "set_aside", "kept")):
        return []
    starts = sorted({own.start, *joints, *(hit.start for hit in passage.clause.of("item") if hit.start in own)})
    parts = (Passage(passage.message, [range(*edges)]) for edges in pairwise([*starts, own.stop]))
    named = [_named_alone(books, part) for part in parts]
    return [entry for entry in books.pending if entry in named]


def _named_alone(books: Books, passage: Passage) -> LedgerEntry | None:
    passage.thing = name_thing(passage.message, passage.reach, passage.own.start)
    return books.named(passage, books.pending, Likeness.RELATED)
