"""How much the words around a length or a date speak of other matters than the trip itself."""

from dataclasses import dataclass

from signal_service.message import Clause, Message
from signal_service.reading import Reading

_PLAIN_TABLES = ("filler", "glue", "mood", "adding", "lead_in", "redating", "boundary", "settling")
_TABLES = {"length": ("bare_length",), "date": ("when", "then")}
_OF_OTHER_MATTERS = ("unrelated", "other_matter", "at_venue", "rate")
_FIGURES = frozenset({"date", "length", "money", "bare"})
_PARTY_TABLES = ("member", "party")


@dataclass(frozen=True, slots=True)
class Surroundings:
    """The strange words in a figure's stretch of its clause: those not known to be of the trip. A character is half."""

    # From the stretch's subject up to the figure.
    before: float
    # From the figure up to an afterthought or the next figure, and up to the stretch's end.
    after: float
    rest: float
    # Whether the subject is "I" or "we", or is a thing: "the sale ends May 3".
    is_ours: bool
    is_a_things: bool
    # Whether a word of life at home stands near: "3 more days of work".
    is_everyday: bool
    stretch: range

    @property
    def is_plain(self) -> bool:
        return not (self.before or self.rest)

    @property
    def has_other_subject(self) -> bool:
        return bool(self.before) and not self.is_ours


def surroundings(reading: Reading, at: int, topic: str) -> Surroundings:
    """`topic` is "length" or "date". The words of a head count are no strange ones."""
    message = reading.message
    clause = message.clause_at(at)
    opening, closing = _stretch(message, clause, at)
    stops = [hit.start for hit in clause.of("stretch", "afterthought")]
    stops += [each for each in range(at, closing) if not _FIGURES.isdisjoint(message.tokens[each].kinds)]
    stop = min((each for each in stops if at < each < closing), default=closing)
    is_ours = any(hit.start == opening for hit in clause.of("stretch", "subject"))
    if is_ours and topic == "date":
        deeds = (hit.start for hit in clause.of("stretch", "next_deed") if opening < hit.start < at)
        opening = max(deeds, default=opening)
    strange = [each for each in other_words(message, clause, topic) if opening <= each < closing]
    if reading.has_signal("party"):
        strange = [each for each in strange if each not in reading.claimed]
    before = [each for each in strange if each < at]
    after = [each for each in strange if at < each < stop]
    return Surroundings(
        before=message.weight(iter(before)),
        after=message.weight(iter(after)),
        rest=message.weight(each for each in strange if each > at),
        is_ours=is_ours,
        is_a_things=not is_ours and not clause.covered_by("thing_subject").isdisjoint(before),
        is_everyday=not clause.covered_by("everyday").isdisjoint(before + after),
        stretch=range(opening, closing),
    )


def _stretch(message: Message, clause: Clause, at: int) -> tuple[int, int]:
    """The part of a clause that a figure belongs to. Run-on text starts anew at a subject, a pause or a deed done."""
    pauses = [each for each in range(clause.start + 1, clause.end) if _follows_pause(message, each)]
    openings = [hit.start for hit in clause.of("stretch", "subject")]
    openings += (hit.end for hit in clause.of("over_with", "done"))
    breaks = [*pauses, *(hit.end for hit in clause.of("over_with", "turn"))]
    opening = max((each for each in (*openings, *breaks) if each <= at), default=clause.start)
    breaks += (hit.start for hit in clause.of("over_with", "sequel"))
    return opening, min((each for each in breaks if each > at), default=clause.end)


def _follows_pause(message: Message, at: int) -> bool:
    """Chinese has no spaces, so one on a single side of a figure stands for a comma: 老板不放人 12号走."""
    before, token, after = message.tokens[at - 1 : at + 2]
    is_spaced = message.text[token.start - 1].isspace() and not message.text[before.end - 1].isascii()
    return is_spaced and not message.text[token.start : after.end].isascii() and " " not in message.said(at, at + 1)


def is_refused(message: Message, at: int, around: Surroundings, topic: str) -> bool:
    """A denial is spent on the first thing after it: a length in 不是五天是七天, another matter in 不想早起两天就够."""
    clause = message.clause_at(at)
    denials = [hit for hit in clause.of("negation") if hit.start in around.stretch and hit.end <= at]
    if not denials or not message.is_denied(at):
        return False
    between = range(denials[-1].end, at)
    things = [each for each in other_words(message, clause, topic) if message.tokens[each].is_chinese]
    things += (each for each in between if topic in message.tokens[each].kinds)
    follows_former = any(hit.end <= at for hit in clause.of(topic, "former"))
    return not follows_former and not any(each in between for each in things)


def other_words(message: Message, clause: Clause, topic: str) -> list[int]:
    """The positions of a clause's strange words. A name in capitals, such as an airline's, is none."""
    tables = (
        *_PLAIN_TABLES,
        *_TABLES[topic],
        *(_PARTY_TABLES if clause.has("subject", "speaker") or clause.has("party") else ()),
    )
    hits = [*clause.of("on_topic", "any", topic), *(hit for table in tables for hit in clause.of(table))]
    hits += (hit for table in ("length", "date") for hit in clause.of(table) if hit.key not in _OF_OTHER_MATTERS)
    plain = {at for hit in hits for at in range(hit.start, hit.end)}
    plain.update(at for hit in clause.of("stretch", "subject") for at in range(hit.start, hit.end))
    # Stray letters are text-speak or noise: "eh", "gotta b".
    plain.update(at for at in range(clause.start, clause.end) if _is_scrap(message.tokens[at].word))
    plain -= {hit.start for hit in clause.of("stretch", "someone_else")}
    return [at for at in range(clause.start, clause.end) if at not in plain and _names_something(message, clause, at)]


def _is_scrap(word: str) -> bool:
    return len(word) <= 2 and word.isascii()


def _names_something(message: Message, clause: Clause, at: int) -> bool:
    token = message.tokens[at]
    is_name = at > clause.start and message.text[token.start : token.end].istitle()
    return "venue" in token.kinds or (not token.kinds and token.word.isalpha() and not is_name)
