"""The dates of a message that are the trip's, each with its cue and with what may stand over it."""

from collections.abc import Iterator
from dataclasses import dataclass

from signal_service.mentions.dates import Dates
from signal_service.message import Clause
from signal_service.reading import Reading
from signal_service.rules.date_cues import SPECIFIC, CuedDate, cued_dates
from signal_service.rules.date_evidence import (
    has_rival,
    is_asked_by_another,
    is_pointed_to,
    is_the_trips,
    points_by_cue,
)
from signal_service.rules.surroundings import is_refused, other_words
from signal_service.rules.time_links import is_for_way_home, is_let_go


@dataclass(frozen=True, slots=True)
class Dated:
    """A date that is the trip's, with its cue as `CuedDate` has it."""

    at: int
    dates: Dates
    cue: str = ""
    # Whether its clause is about something else, as "my last exam is on the 17th", so that a later date stands over it.
    is_indirect: bool = False
    # Whether its clause only tells why, so that any other date stands over it.
    is_reason: bool = False


def candidate_dates(reading: Reading) -> Iterator[Dated]:
    outings: set[int] = set()
    for each in cued_dates(reading):
        # In "we drive to the coast on the 7th and come back on the 8th", the return is the outing's.
        if not _is_affirmed(reading, each) or (each.cue == "end" and each.clause.sentence in outings):
            continue
        if is_the_trips(reading, each):
            around, clause = each.around, each.clause
            cue = _final_cue(reading, each)
            is_of_another = around.has_other_subject or bool(around.after and not cue)
            is_indirect = is_of_another and not (clause.has("mood", "request") or each.is_firm)
            yield Dated(each.at, each.dates, cue, is_indirect, _is_reason(reading, each))
        elif each.cue == "going" and reading.state.start_date and each.around.is_ours and not reading.foreign:
            outings.add(each.clause.sentence)


def _is_reason(reading: Reading, each: CuedDate) -> bool:
    """Whether a date only explains another: it follows "because", or "so" leads on from it to a date."""
    message, clause = reading.message, each.clause
    if each.is_firm or each.dates.last:
        return False
    is_of_life = each.around.is_everyday or (not each.cue and (clause.has("everyday") or each.at in reading.claimed))
    if is_of_life or _is_anothers_end(reading, each) or (clause.has("reason") and each.cue != "end"):
        return True
    after = message.beside(clause, 1)
    if after is None or each.cue in ("start", "leave") or after.has("when", "end"):
        return False
    return after.has("upshot") and any(message.mentions(Dates, after))


def _is_anothers_end(reading: Reading, each: CuedDate) -> bool:
    """In "my classes end on the 11th" it is not the trip that ends."""
    is_anothers = each.around.has_other_subject or each.around.is_everyday
    return reading.foreign and each.cue == "end" and is_anothers and not each.is_firm


def _final_cue(reading: Reading, each: CuedDate) -> str:
    """A date whose own clause doesn't tell which end it is may learn that from the clause before."""
    message, clause = reading.message, each.clause
    is_open = each.cue not in SPECIFIC and not each.dates.last and reading.state.HasField("start_date")
    if is_open and not has_rival(reading) and is_for_way_home(message, clause):
        return "end"
    after = None if each.is_firm else message.beside(clause, 1)
    if after and after.has("redating", "home_then"):
        return "end"
    if after and after.has("redating", "go_then") and each.cue == "end":
        return "start"
    if _is_anothers_end(reading, each) and "end" not in reading.asked and not reading.state.start_date:
        return ""
    if points_by_cue(reading, each) or each.cue == "end":
        return each.cue
    return _cue_from_last_clause(reading, clause) if each.around.is_plain else ""


def _is_affirmed(reading: Reading, each: CuedDate) -> bool:
    message, clause = reading.message, each.clause
    roles = message.roles("date", each.at)
    if roles & {"unrelated", "former"} or _is_refused(reading, each) or is_let_go(message, clause):
        return False
    if 0 < each.dates.first.year < reading.today.year and not each.cue:
        return False
    # "And back on the 26th?" asks a booking assistant to search again.
    is_prompt = reading.foreign and not (clause.has("mood", "question") or other_words(message, clause, "date"))
    is_ours = each.around.is_ours and each.cue in SPECIFIC
    if clause.aside != "past" and is_pointed_to(reading, each):
        return True
    match clause.aside:
        case "":
            return reading.tells_of_trip(clause) or is_prompt or (is_ours and "instead" in roles)
        case "hearsay":
            return clause.has("settling", "ruling") or (is_asked_by_another(reading) and not clause.question)
        case aside:
            is_search = is_asked_by_another(reading) or (reading.foreign and "instead" in roles)
            return aside == "hypothetical" and is_ours and is_search


def _is_refused(reading: Reading, each: CuedDate) -> bool:
    """The "not" of "can't stay past the 8th" belongs to the cue."""
    cue = range(each.hit.start, each.hit.end) if each.hit else ()
    is_near = any(0 <= each.at - hit.end <= 2 and hit.start not in cue for hit in each.clause.of("negation"))
    return is_near and is_refused(reading.message, each.at, each.around, "date")


def _cue_from_last_clause(reading: Reading, clause: Clause) -> str:
    """In "we'll come back later, the 19th" a bare date is the end."""
    message = reading.message
    before = message.beside(clause, -1)
    if before is None or (other_words(message, before, "date") and not before.has("length", "later", "earlier")):
        return ""
    is_spent = any(not message.is_denied(at) for at, _ in message.mentions(Dates, before))
    is_spent = is_spent and not (before.has("date", "former") or clause.has("mood", "correction"))
    return "end" if (before.has("when", "end") or before.has("then", "end")) and not is_spent else ""
