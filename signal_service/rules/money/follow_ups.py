"""News of an expense that gives no amount: "paid for the jeep", 餐厅取消了, "they refunded it all"."""

from collections.abc import Iterator

from signal_service.message import Clause, Message
from signal_service.reading import IMPLIED
from signal_service.rules.money.books import Books, amount_of
from signal_service.rules.money.figures import decimal_text
from signal_service.rules.money.ownership import is_the_trips
from signal_service.rules.money.passages import DEALINGS, Passage, Sum, cues_in
from signal_service.rules.money.referents import entries_listed, entry_meant
from signal_service.rules.money.things import OF_TRAVEL, name_thing
from tripgraph.likeness import Likeness
from tripgraph.v1.facts_pb2 import Money
from tripgraph.v1.ledger_pb2 import LedgerEntry
from tripgraph.v1.signal_pb2 import ExpenseCommand

_NEWS = (*DEALINGS, "called_off", "strike", "earmark")
_MOST_FOLLOW_UPS = 20


def gather_follow_ups(books: Books, sums: list[Sum]) -> Iterator[Passage]:
    """Words that an amount took in are left to it, unless they cancel something: that stands beside a refund."""
    message = books.reading.message
    holding = {each.clause.index for each in sums}
    owned = {at for each in sums for at in each.own}
    borrowed = {at for each in sums for part in each.reach[1:] for at in part}
    # "Cancel it" may have answered the last reply's question already.
    read = set(books.reading.claimed) if books.reading.has_signal("answer") else set()
    for hit in message.of("money", *_NEWS)[:_MOST_FOLLOW_UPS]:
        clause = message.clause_at(hit.start)
        if (
            hit.start in owned
            or hit.start in read
            or (hit.start in borrowed and hit.key != "cancel")
            or not _is_told(message, clause)
        ):
            continue
        passage = _passage(books, _free_stretch(clause, hit.start, owned), holding)
        read.update(at for part in passage.reach for at in part)
        if hit.start in borrowed or (hit.key == "cancel" and _goes_on_to_refund(passage, sums)):
            passage.cues = {"cancel", "no_refund"}
        yield passage


def _is_told(message: Message, clause: Clause) -> bool:
    """What a seller has done to our booking is no hearsay: 房东不租了，把定金还给我了."""
    if clause.aside != "hearsay" or clause.question:
        return clause.is_statement
    is_done = clause.has("money", "cancel", "refund") and clause.has("money_note", "done")
    return is_done and bool(message.of("seller") and message.of("money_note", "ours"))


def _goes_on_to_refund(passage: Passage, sums: list[Sum]) -> bool:
    """Whether the refund that a cancellation speaks of has its amount further on."""
    return any(each.has("refund") and each.at > passage.own.start for each in sums)


def _free_stretch(clause: Clause, at: int, owned: set[int]) -> range:
    start = max((other + 1 for other in range(clause.start, at) if other in owned), default=clause.start)
    stop = next((other for other in range(at, clause.end) if other in owned), clause.end)
    for joint in clause.of("next_dealing"):
        sides = range(start, joint.start), range(joint.start, stop)
        if all(_is_news(clause, side) for side in sides):
            return sides[at >= joint.start]
    return range(start, stop)


def _is_news(clause: Clause, part: range) -> bool:
    """Whether a stretch has a thing and a dealing of its own, as each half of "paid the hotel and dropped the tour"."""
    return all(any(hit.start in part for hit in hits) for hits in (clause.of("item"), clause.of("money", *_NEWS)))


def _passage(books: Books, own: range, holding: set[int]) -> Passage:
    """A clause with those beside it that name its thing or go on about it."""
    message = books.reading.message
    passage, clause = Passage(message, [own]), message.clause_at(own.start)
    passage.thing = name_thing(message, passage.reach, own.start, follows=True)
    for index in (clause.index - 1, clause.index - 2, clause.index + 1, clause.index + 2):
        other = message.clauses[index] if 0 <= index < len(message.clauses) and index not in holding else None
        if other is None or not _is_told(message, other):
            continue
        beside = Passage(message, [range(other.start, other.end)])
        beside.thing = name_thing(message, beside.reach, other.start, follows=True)
        if _names_something(books, beside) and not _names_something(books, passage):
            passage.thing = beside.thing
            passage.reach += beside.reach
        elif (
            index > clause.index
            and not other.has("money", "booked")
            and (beside.thing.label == passage.thing.label or not _names_something(books, beside))
        ):
            passage.reach += beside.reach
    passage.cues = {cue for part in passage.reach for cue in cues_in(message, part)}
    return passage


def _names_something(books: Books, passage: Passage) -> bool:
    return bool(passage.thing.hit or books.named(passage, [*books.paid, *books.pending], Likeness.RELATED))


def read_follow_up(books: Books, passage: Passage) -> None:
    is_about_budget = passage.says_itself("budget") and not passage.has("cancel")
    if is_about_budget or (passage.says_itself("planned") and not passage.has("strike")):
        return
    pending, paid = (entry_meant(books, passage, entries) for entries in (books.pending, books.paid))
    takes_back = passage.says_itself("last_one") and passage.has("cancel") and not books.reading.signals
    if takes_back and books.paid and books.is_recent(books.paid[-1]) and not passage.has("refund"):
        _emit(books, "remove", passage, books.paid[-1])
    elif passage.is_struck:
        if entry := max(filter(None, (pending, paid)), key=lambda entry: entry.evidence.turn, default=None):
            _emit(books, "remove", passage, entry)
        elif books.has_older_entries and passage.thing.hit:
            _emit(books, "remove", passage, None)
    elif passage.has("cancel", "called_off", "refund"):
        if not (passage.has("theirs") and passage.clause.subject == "companion"):
            _read_undoing(books, passage, pending, paid)
    elif not is_the_trips(books, passage):
        return
    elif _tells_of_paying(passage) and (pending or (passage.has("all") and not passage.thing.label)):
        _read_settling(books, passage, pending)
    elif paid and not pending and passage.says_itself("unpaid") and not passage.is_paid:
        _reopen(books, passage, paid)
    elif passage.thing.label and passage.thing.hit and not (pending or paid):
        _read_unpriced(books, passage)


def _tells_of_paying(passage: Passage) -> bool:
    return passage.is_paid and (passage.has("paid") or (passage.says_itself("bought") and bool(passage.thing.hit)))


def _reopen(books: Books, passage: Passage, paid: LedgerEntry) -> None:
    """What was just booked as spent turns out to be unpaid."""
    if (books.is_recent(paid) or passage.message.of("money_note", "correct", "mistake")) and not passage.has("rest"):
        _emit(books, "remove", passage, paid)
        books.emit("reserve", passage, _command_for(paid, paid.original), None, IMPLIED)


def _command_for(entry: LedgerEntry, amount: Money | None = None) -> ExpenseCommand:
    return ExpenseCommand(amount=amount, label=entry.label, item=entry.item, category=entry.category)


def _read_unpriced(books: Books, passage: Passage) -> None:
    """A new thing without its price is pending for an unknown amount or, if it is paid, asked about."""
    if passage.has("earmark") or (passage.is_unpaid and passage.has("booked", "unpaid")):
        _emit(books, "reserve", passage, None)
    elif passage.is_paid and passage.thing.category in OF_TRAVEL and not books.reading.has_signal("expense", "budget"):
        # The clause may go on to tell of the trip, so it stays open to the other rules.
        books.emit("spend", passage, passage.thing.command(), None, IMPLIED)


def _read_undoing(books: Books, passage: Passage, pending: LedgerEntry | None, paid: LedgerEntry | None) -> None:
    cancels = passage.has("cancel", "called_off")
    refunds = passage.has("refund") and not passage.has("no_refund", "refund_awaited", "unpaid")
    refunds &= not passage.clause.has("mood", "question")
    if books.reading.has_signal("destination") and not (
        passage.clause.has("item") or passage.hits("stand_in") or passage.loose
    ):
        return
    if refunds and not passage.thing.hit and passage.loose <= 1:
        paid = books.awaiting_refund or paid
    if passage.says_itself("cancel") and passage.says_itself("all") and passage.has("owed") and not passage.thing.hit:
        for entry in list(books.pending):
            _emit(books, "cancel", passage, entry)
        return
    if pending and (cancels or (refunds and not paid and passage.thing.label)):
        for entry in entries_listed(books, passage) or [pending]:
            _emit(books, "cancel", passage, entry)
    if paid and refunds and (not (pending and cancels) or paid.label == pending.label):
        _emit(books, "refund", passage, paid)
    elif paid and not pending and passage.thing.label and passage.has("cancel") and not passage.has("no_refund"):
        # With nothing pending, this asks whether the money came back.
        books.take_clauses(passage)
        books.emit("cancel", passage, _command_for(paid), None, IMPLIED)


def _read_settling(books: Books, passage: Passage, pending: LedgerEntry | None) -> None:
    is_part = passage.share or (passage.has("deposit") and not passage.has("rest"))
    for entry in _settled(books, passage, pending):
        _emit(books, "part_pay" if is_part else "settle", passage, entry)


def _settled(books: Books, passage: Passage, pending: LedgerEntry | None) -> list[LedgerEntry]:
    """The one entry that is named; or each of a list, all of one sort, or all there are."""
    if listed := entries_listed(books, passage):
        return listed
    if passage.has("all") and not passage.names("place"):
        return [
            entry for entry in books.pending if not passage.thing.label or books.named(passage, [entry], Likeness.SORT)
        ]
    return [pending] if pending else []


def _emit(books: Books, operation: str, passage: Passage, entry: LedgerEntry | None) -> None:
    command = passage.thing.command()
    if entry and operation in ("part_pay", "refund") and (share := passage.share):
        command.amount.amount, command.amount.currency = (
            decimal_text(round(amount_of(entry) * share, 2)),
            entry.original.currency,
        )
    books.take_clauses(passage)
    books.emit(operation, passage, command, entry, IMPLIED)
