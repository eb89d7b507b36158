"""Which of the trip's dates in a message is its first day, and which its last."""

from dataclasses import replace
from datetime import date

from signal_service.mentions.dates import Dates
from signal_service.reading import Reading
from signal_service.rules.date_candidates import Dated, candidate_dates
from signal_service.rules.date_cues import SPECIFIC
from signal_service.rules.surroundings import surroundings

# The rule that a start is cited under when it was given as an arrival, after which to leave is to go home.
ARRIVAL = "day of arrival"
_LONGEST_STAY = 90
_JUST_BEFORE = 3


def trip_dates(reading: Reading) -> dict[str, Dated]:
    """The mention that gives the "start", or a whole range, and the one that gives the "end"."""
    roles: dict[str, Dated] = {}
    uncued = []
    candidates = [_unranged(reading, each) for each in candidate_dates(reading)]
    for dated in _with_arrival(reading, _direct(candidates)):
        role = _role(reading, dated, roles)
        if not role:
            uncued.append(dated)
        elif role not in roles:
            roles[role] = dated
        elif _supersedes(reading, dated, roles[role]):
            # An end that was only inferred from the order falls with the start that it followed.
            roles = {name: each for name, each in roles.items() if each.cue == "end"} | {role: dated}
    if len(uncued) == 1 and _repeats_end(reading, uncued[0].dates):
        return roles
    return roles | _by_order(reading, uncued, roles)


def _unranged(reading: Reading, dated: Dated) -> Dated:
    """ "Move it from the 5th to the 12th" is no range when the trip starts, or ends, on the 5th."""
    state, last = reading.state, dated.dates.last
    if last is None or not state.start_date or "old_to_new" not in reading.message.roles("date_change", dated.at):
        return dated
    old = dated.dates.first.resolve(reading.today, date.fromisoformat(state.start_date))
    cue = {state.end_date: "end", state.start_date: "start" if dated.cue in SPECIFIC else "move"}.get(str(old))
    return replace(dated, dates=Dates(last), cue=cue) if cue else dated


def _by_order(reading: Reading, uncued: list[Dated], roles: dict[str, Dated]) -> dict[str, Dated]:
    """Dates with no cue fill the roles that are open: the first day, then a last day that can follow it."""
    if not uncued:
        return {}
    exact = [each for each in uncued if not each.dates.first.weak] or uncued
    if _corrects_end(reading) or (len(exact) == 1 and "end" in reading.asked and "start" not in reading.asked):
        return {} if "end" in roles else {"end": exact[-1]}
    if "start" in roles:
        later = [each for each in uncued if each.at > roles["start"].at or reading.foreign]
        if later and _is_taken_back(reading, roles["start"], later[-1]):
            return {"start": later[-1]}
        ends = [each for each in later if _follows_start(reading, each, roles)]
        upshots = [each for each in later if reading.message.clause_at(each.at).has("upshot")]
        return {"end": ends[0]} if ends else {"start": upshots[-1]} if upshots and not roles["start"].dates.last else {}
    first, *others = uncued if reading.foreign else exact
    if others and _is_standing_start(reading, first.dates) and not reading.foreign:
        return {"start": others[-1]}
    if others and _follows_start(reading, others[0], roles | {"start": first}):
        return {"start": first, "end": others[0]}
    is_replaced = others and (reading.message.of("mood", "correction") or _is_taken_back(reading, first, others[-1]))
    return {"start": others[-1] if is_replaced else first}


def _is_stray(reading: Reading, first: Dated, dated: Dated) -> bool:
    """A date with no cue, among other words of a later sentence, is no last day: "the 9/11 Memorial"."""
    message = reading.message
    is_apart = message.clause_at(dated.at).sentence != message.clause_at(first.at).sentence
    is_cued = dated.cue in SPECIFIC or reading.foreign
    return is_apart and not (is_cued or surroundings(reading, dated.at, "date").is_plain)


def _is_standing_start(reading: Reading, dates: Dates) -> bool:
    start = reading.state.start_date
    return bool(start) and str(dates.first.resolve(reading.today, date.fromisoformat(start))) == start


def _direct(candidates: list[Dated]) -> list[Dated]:
    candidates = [each for each in candidates if not _only_explains(each, candidates)] or candidates
    last_direct = max((each.at for each in candidates if not each.is_indirect and each.cue != "end"), default=0)
    return [each for each in candidates if not each.is_indirect or each.at > last_direct]


def _only_explains(dated: Dated, candidates: list[Dated]) -> bool:
    """The end of a conference is still the trip's where the message gives a first day before it, and no other end."""
    others = [each for each in candidates if each is not dated]
    is_sole_end = dated.cue == "end" and all(each.at < dated.at and each.cue in SPECIFIC for each in others)
    return dated.is_reason and not is_sole_end


def _with_arrival(reading: Reading, candidates: list[Dated]) -> list[Dated]:
    """In "29 Dec, leaving 3 Jan" the first date needs no cue."""
    cues, clauses = (
        [each.cue for each in candidates[:2]],
        {reading.message.clause_at(each.at) for each in candidates[:2]},
    )
    if cues == ["", "leave"] or (cues == ["", "going"] and len(clauses) == 1):
        arrival = replace(candidates[0], cue="going")
        if _follows_start(reading, candidates[1], {"start": arrival}):
            return [arrival, *candidates[1:]]
    return candidates


def _role(reading: Reading, dated: Dated, roles: dict[str, Dated]) -> str:
    if dated.dates.last or dated.cue in ("start", "arrive"):
        return "start"
    if dated.cue in ("", "end"):
        return dated.cue
    if dated.cue == "move" and _corrects_end(reading):
        return "end"
    only_end_is_open = "end" in reading.asked and "start" not in reading.asked
    if (
        only_end_is_open
        and (reading.state.start_date or dated.cue == "leave")
        and not reading.message.of("when", "end")
    ):
        return "end"
    if dated.cue == "leave" and "start" not in roles and _repeats_end(reading, dated.dates):
        return "end"
    return "end" if _follows_start(reading, dated, roles) else "start"


def _corrects_end(reading: Reading) -> bool:
    """Whether the date that is given up is the last day: "not the 16th, make it the 18th"."""
    start = reading.state.start_date
    refused = (
        dates.first.resolve(reading.today, date.fromisoformat(start))
        for at, dates in reading.message.mentions(Dates)
        if start and (reading.message.is_denied(at) or "former" in reading.message.roles("date", at))
    )
    return start != reading.state.end_date and any(str(day) == reading.state.end_date for day in refused)


def _follows_start(reading: Reading, dated: Dated, roles: dict[str, Dated]) -> bool:
    """Of "arriving on the 3rd" and "leaving on the 8th", the second is the end."""
    state, corrections = reading.state, reading.message.of("mood", "correction")
    if "end" in roles or dated.cue == "move":
        return False
    if "start" in roles:
        first = roles["start"]
        if first.cue not in SPECIFIC and "move" in reading.message.roles("date", dated.at):
            return False
        is_pair = first.cue in ("start", "arrive") and dated.cue == "leave"
        if (first.dates.last and dated.cue != "leave") or _is_fallback(reading, first, dated):
            return False
        if _is_stray(reading, first, dated) or (_is_taken_back(reading, first, dated) and not is_pair):
            return False
        start, end = Dates(first.dates.first, dated.dates.first).resolve(reading.today, reading.today)
        start = start if start and start >= reading.today else None
    elif dated.cue == "leave" and has_arrived(reading):
        start = date.fromisoformat(state.start_date)
        is_mended = corrections and not state.memory.end_stated and start >= reading.today
        end = None if is_mended else dated.dates.first.resolve(reading.today, max(start, reading.today))
    else:
        return False
    return bool(start and end and 0 < (end - start).days < _LONGEST_STAY)


def _is_fallback(reading: Reading, first: Dated, later: Dated) -> bool:
    """Whether a date is another choice of first day: it follows "or", or has no cue and falls just before the first."""
    if any(first.at < hit.start and 0 <= later.at - hit.end <= 1 for hit in reading.message.of("link", "or")):
        return True
    day, other = first.dates.first, later.dates.first
    return (not later.cue or bool(first.dates.last)) and other.lacks_month and 0 < day.day - other.day <= _JUST_BEFORE


def _is_taken_back(reading: Reading, first: Dated, later: Dated) -> bool:
    """Whether the speaker thinks again between two dates, so that they are rivals rather than a pair."""
    message = reading.message
    turns = (*message.of("mood", "correction"), *message.of("date", "former"), *message.of("settling", "choice"))
    is_preferred = not first.cue and not message.clause_at(later.at).has("adding")
    if not later.cue and (is_preferred or _is_standing_start(reading, first.dates)):
        turns += tuple(message.of("mood", "contrast"))
    repeats_cue = first.cue == later.cue == "leave" and message.clause_at(later.at).has("upshot")
    return repeats_cue or any(first.at < hit.start <= later.at + 1 for hit in turns)


def has_arrived(reading: Reading) -> bool:
    """Whether the start is an arrival: it was given as one, it has passed, or only a stay is being booked."""
    state = reading.state
    if state.start_date and state.start_date < str(reading.today) <= state.end_date:
        return True
    is_stay = reading.foreign and state.destinations and not (state.origin.id or reading.has_signal("origin"))
    return bool(state.start_date and (is_stay or state.evidence["start_date"].rule == ARRIVAL))


def _supersedes(reading: Reading, later: Dated, earlier: Dated) -> bool:
    clause = reading.message.clause_at(later.at)
    if clause.has("mood", "correction") or clause.has("upshot") or later.cue == "move":
        return True
    if earlier.dates.first.weak != later.dates.first.weak:
        return earlier.dates.first.weak
    is_better_cued = earlier.cue not in SPECIFIC and later.cue in SPECIFIC and not earlier.dates.last
    return is_better_cued or bool(later.dates.last and not earlier.dates.last)


def _repeats_end(reading: Reading, dates: Dates) -> bool:
    state = reading.state
    if not (reading.foreign and state.end_date):
        return False
    first = date.fromisoformat(state.start_date) if state.start_date else reading.today
    return str(dates.first.resolve(reading.today, first)) == state.end_date
