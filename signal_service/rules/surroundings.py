"""How much the clause around a length or a date speaks of other matters than the trip itself."""

from dataclasses import dataclass

from signal_service.message import Clause, Message

_PLAIN_TABLES = ("filler", "glue", "mood", "adding", "lead_in", "redating", "boundary")
_TABLES = {"length": ("bare_length",), "date": ("when", "then")}
_OF_OTHER_MATTERS = ("unrelated", "other_matter", "at_venue")
_PARTY_TABLES = ("member", "party")


@dataclass(frozen=True, slots=True)
class Surroundings:
    """The words of other matters, in "the sale ends May 3" or "3 more days of work". A Chinese character is half."""

    # From the clause's subject up to the figure.
    before: float
    # From the figure up to an afterthought or the next figure, and up to the clause's end.
    after: float
    rest: float
    # Whether the subject is "I" or "we".
    is_ours: bool

    @property
    def is_plain(self) -> bool:
        return not (self.before or self.rest)

    @property
    def has_other_subject(self) -> bool:
        return bool(self.before) and not self.is_ours


def surroundings(message: Message, at: int, topic: str) -> Surroundings:
    """`topic` is "length" or "date"."""
    clause = message.clause_at(at)
    others = other_words(message, clause, topic)
    subjects = [hit.start for hit in clause.of("stretch", "subject") if hit.start < at]
    stops = [hit.start for hit in clause.of("stretch", "afterthought")]
    stops += [each for each in range(at, clause.end) if not {"date", "length"}.isdisjoint(message.tokens[each].kinds)]
    stop = min((each for each in stops if each > at), default=clause.end)

    def between(start: int, end: int) -> float:
        return message.weight(each for each in others if start <= each < end)

    opening = max(subjects, default=clause.start)
    return Surroundings(between(opening, at), between(at, stop), between(at, clause.end), bool(subjects))


def other_words(message: Message, clause: Clause, topic: str) -> list[int]:
    """The positions of the words that name another matter. A name in capitals, such as an airline's, is none."""
    tables = (
        *_PLAIN_TABLES,
        *_TABLES[topic],
        *(_PARTY_TABLES if clause.has("subject", "speaker") or clause.has("party") else ()),
    )
    hits = [*clause.of("on_topic", "any", topic), *(hit for table in tables for hit in clause.of(table))]
    hits += (hit for table in ("length", "date") for hit in clause.of(table) if hit.key not in _OF_OTHER_MATTERS)
    plain = {at for hit in hits for at in range(hit.start, hit.end)}
    plain -= {hit.start for hit in clause.of("stretch", "someone_else")}
    return [at for at in range(clause.start, clause.end) if at not in plain and _names_something(message, clause, at)]


def _names_something(message: Message, clause: Clause, at: int) -> bool:
    token = message.tokens[at]
    is_name = at > clause.start and message.text[token.start : token.end].istitle()
    return "venue" in token.kinds or (not token.kinds and token.word.isalpha() and not is_name)
