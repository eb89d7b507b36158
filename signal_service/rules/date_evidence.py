"""Whether a date is the trip's. Each sign for or against counts some points, and their sum decides."""

from signal_service.mentions.dates import Dates
from signal_service.mentions.places import Named
from signal_service.message import Clause
from signal_service.reading import Reading
from signal_service.rules.date_cues import SPECIFIC, CuedDate
from signal_service.rules.surroundings import other_words
from signal_service.rules.time_links import is_taken_up

_ENOUGH = 2
# Past this, more strange words only show that the speaker is wordy.
_MOST_STRANGE = 2


def is_the_trips(reading: Reading, each: CuedDate) -> bool:
    if _is_arrival_today(reading, each):
        return True
    points = _by_form(each.dates) + points_by_cue(reading, each) + _by_context(reading, each)
    return points - _against(reading, each) >= _ENOUGH


def is_asked_by_another(reading: Reading) -> bool:
    return reading.foreign and not {"start", "end"}.isdisjoint(reading.asked)


def _is_arrival_today(reading: Reading, each: CuedDate) -> bool:
    """As in "we arrived today and are here for six days"."""
    is_arrival = "arrived" in reading.message.roles("date", each.at) and each.dates.first.days_ahead == 0
    return is_arrival and reading.has_signal("duration") and not reading.state.start_date


def _by_form(dates: Dates) -> int:
    """People name the day of a journey in full, and the days of their own week as "Friday" or "today"."""
    day = dates.first
    if dates.last:
        return 2 if day.weak else 3
    if day.weak:
        return -3 if day.days_ahead == 0 else int(day.is_in_figures)
    return 1 if day.lacks_month else 2


def points_by_cue(reading: Reading, each: CuedDate) -> int:
    """A cue counts only where it is the travellers who leave or return, rather than a sale that ends."""
    around, hit = each.around, each.hit
    if not each.cue:
        return 0
    if reading.foreign or _opens_trip(reading, each.clause):
        return 4 if each.is_firm else 2
    if hit is None or each.cue == "move":
        return 3 * (not around.is_a_things)
    follows = hit.start > each.at
    if each.is_firm:
        between = (at for at in other_words(reading.message, each.clause, "date") if each.at < at < hit.start)
        return 4 * (reading.message.weight(between) <= 1 and not around.is_a_things)
    # 到 and 回 take any subject, while little but a traveller is said to 走 on a day.
    is_about_us = (follows and each.cue == "leave") or (around.is_ours and around.before <= 1)
    has_other_subject = around.before and not is_about_us
    if has_other_subject or (around.after and (follows or each.cue == "going")):
        return 0
    if each.cue in SPECIFIC:
        return 3
    return 1 if each.dates.first.weak else 2


def _by_context(reading: Reading, each: CuedDate) -> int:
    state, message, clause = reading.state, reading.message, each.clause
    is_awaited = reading.foreign and not (state.start_date and state.end_date)
    corrects = bool(message.of("mood", "correction") or message.of("date", "former") or message.of("negation"))
    return (
        2 * (not state.start_date)
        + (4 if is_asked_by_another(reading) else 2 * is_awaited)
        + 2 * (clause.sentence in reading.trip_sentences and not reading.destinations)
        + 2 * _opens_trip(reading, clause)
        + 2 * clause.has("settling")
        + 5 * is_pointed_to(reading, each)
        + 3 * (not each.cue and _has_return(reading, clause))
        + each.around.is_plain * (1 + corrects)
    )


def _against(reading: Reading, each: CuedDate) -> float:
    around, clause, day = each.around, each.clause, each.dates.first
    is_vague = day.weak and not day.is_in_figures
    has_start = reading.state.HasField("start_date")
    is_moved_to = "move" in reading.message.roles("date", each.at) and not around.before
    is_spoken_for = (each.at in reading.claimed and not is_moved_to) or clause.has("date", "other_matter")
    is_request = _opens_trip(reading, clause)
    is_of_an_expense = clause.index in reading.expense_clauses and (has_start or is_vague)
    # Nobody names the day home as "tomorrow" before there is a first day.
    is_early_return = is_vague and each.cue == "end" and not (has_start or has_rival(reading) or reading.foreign)
    return (
        min(around.before + (around.rest if is_vague else around.after), _MOST_STRANGE) * _cost_of_a_word(reading, each)
        + 5 * (around.is_everyday and not is_request)
        + 2 * (around.is_a_things and not is_asked_by_another(reading))
        + 5 * (_is_a_companions(reading, each) and not is_request)
        + 4 * (is_spoken_for and not each.is_firm)
        + 4 * (is_of_an_expense and not each.is_firm)
        + 4 * (is_vague and (clause.has("bygone", "deed") or clause.has("length", "more", "former")))
        + 4 * is_early_return
        + 4 * (has_start and _is_outing(reading, each) and not is_pointed_to(reading, each))
        + (around.has_other_subject and not (each.cue or is_request or reading.foreign) and bool(reading.destinations))
        + 4 * (around.is_plain and not each.cue and _is_apposition(reading, clause))
    )


def _is_a_companions(reading: Reading, each: CuedDate) -> bool:
    """What a companion does on a day is their own affair, but what they wish or settle is the trip's."""
    clause = each.clause
    is_for_all = clause.has("settling") or clause.has("wishing")
    return clause.subject == "companion" and bool(each.around.before) and not (is_for_all or each.around.is_ours)


def _cost_of_a_word(reading: Reading, each: CuedDate) -> float:
    """A request for a trip has many words of its own. Elsewhere, they likely tell what else happens on that day."""
    if _opens_trip(reading, each.clause) or reading.foreign:
        return 1
    return 2.5 if each.dates.first.weak else 1.5


def has_rival(reading: Reading) -> bool:
    return sum(1 for _ in zip(reading.message.mentions(Dates), range(2), strict=False)) > 1


def _opens_trip(reading: Reading, clause: Clause) -> bool:
    """Whether a clause asks for the trip: it names where to, or what to book before there is any date."""
    if clause.sentence in reading.trip_sentences and any(reading.message.mentions(Named, clause)):
        return True
    is_first = not (reading.destinations or reading.state.start_date or clause.index in reading.expense_clauses)
    return is_first and clause.has("when", "booking") and clause.has("mood", "request", "intent")


def _is_outing(reading: Reading, each: CuedDate) -> bool:
    """Whether "going to Nara tomorrow" tells of one day of the trip."""
    if each.cue not in ("", "going") or each.dates.last or reading.foreign or reading.has_signal("origin"):
        return False
    places = {reading.place(named).id for _, named in reading.message.mentions(Named, each.clause)}
    names_a_stop = bool(places) and places != set(reading.places) and not reading.message.of("mood", "correction")
    return names_a_stop or each.clause.has("outing") or bool(each.around.rest and not each.clause.has("settling"))


def is_pointed_to(reading: Reading, each: CuedDate) -> bool:
    """Whether the next clause makes a date the trip's: "fares drop on May 3, so let's go then"."""
    following = reading.message.clauses[each.clause.index + 1 : each.clause.index + 2]
    is_then = any(after.has("redating", "go_then", "home_then") and after.is_statement for after in following)
    return is_then or _is_adopted(reading, each)


def _is_adopted(reading: Reading, each: CuedDate) -> bool:
    """As in "flights are cheaper on the 12th, so let's take that one", or "she prefers the 12th, and I agree"."""
    clause, around = each.clause, each.around
    is_wished = clause.has("wishing") and not around.rest and not clause.has("outing")
    is_offered = bool(each.dates.last) and not (around.is_a_things or around.after)
    return (is_wished or is_offered or (clause.has("fare") and not around.before)) and is_taken_up(
        reading.message, clause
    )


def _has_return(reading: Reading, clause: Clause) -> bool:
    """Whether the next clause only gives the day home, as "back on the 8th" does."""
    after = reading.message.beside(clause, 1)
    return bool(after and after.has("date", "end") and not other_words(reading.message, after, "date"))


def _is_apposition(reading: Reading, clause: Clause) -> bool:
    """Whether a bare date only tells when another matter is: "it's my birthday soon, May 14"."""
    before = reading.message.beside(clause, -1)
    if before is None or clause.has("upshot") or _opens_trip(reading, before):
        return False
    return before.has("date", "other_matter") and not any(reading.message.mentions(Dates, before))
