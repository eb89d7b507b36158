"""Clauses that are about something other than this trip: hearsay, past trips, hypotheticals and idle remarks."""

from signal_service.mentions.places import Named
from signal_service.message import Clause, Message
from signal_service.moods.decisions import pass_verdicts, reports_decision
from signal_service.moods.reach import runs_on
from signal_service.reading import Reading

_ASIDES = ("hearsay", "past", "hypothetical", "remark")
_OWN_PLANS = ("intent", "request", "present")
_EARLIEST_YEAR = 1930


def mark_asides(reading: Reading) -> None:
    message, before = reading.message, None
    for clause in message.clauses:
        own = _own_aside(reading, clause)
        if _is_their_budget(reading, clause):
            own, clause.subject = "hearsay", "outsider"
        if own is None:
            own = before.aside if before and before.aside and runs_on(reading, clause, before) else ""
        clause.aside = own or ("past" if _is_given_up(message, clause) else "")
        if clause.subject == "outsider" and not (clause.aside or clause.has("subject")):
            clause.subject = ""  # It was only carried over from an aside that has ended.
        before = clause
    _take_back_jokes(message)
    pass_verdicts(message)


def _own_aside(reading: Reading, clause: Clause) -> str | None:
    """What a clause's own words make it: an aside, "" for the speaker's plans, or None where they don't tell."""
    if reports_decision(clause):
        return ""
    for hit in clause.of("mood"):
        if hit.key in _ASIDES and _holds(reading, clause, hit.key):
            return hit.key
        if hit.key in _OWN_PLANS and clause.subject != "outsider" and not _is_others_trip(reading, clause):
            return ""
    if clause.subject == "outsider" and clause.has("subject") and not clause.has("urging"):
        return "hearsay"
    is_urged = clause.has("urging") and (bool(reading.places) or _is_overruled(reading.message, clause))
    if is_urged or _is_others_trip(reading, clause):
        return "hearsay"
    return "past" if _is_long_ago(reading, clause) else None


def _holds(reading: Reading, clause: Clause, aside: str) -> bool:
    """Whether the cue of an aside is meant as one."""
    match aside:
        case "hearsay":
            answers = bool(reading.asked) and not reading.message.loose_words(clause, "mood", "subject", "glue")
            is_ours = clause.has("still_ours", "said") or (answers and reading.foreign)
            return not (clause.subject == "companion" and is_ours)
        case "past":
            return not clause.has("still_ours", "lasting")
        case "remark":
            return bool(reading.places)
    return bool(reading.places) or not _supposes_a_trip(reading.message)


def _supposes_a_trip(message: Message) -> bool:
    """Before there is a trip, "if I go to Rome for three days, what should I see?" asks for one."""
    asks = bool(message.of("inquiry") or message.of("mood", "question", "request"))
    return asks and message.clauses[0].has("mood", "hypothetical")


def _is_overruled(message: Message, clause: Clause) -> bool:
    later = message.clauses[clause.index + 1 : clause.index + 5]
    return any(each.has("mood", "contrast", "intent") and any(message.mentions(Named, each)) for each in later)


def _is_others_trip(reading: Reading, clause: Clause) -> bool:
    """Whether someone else travels, or has travelled, to a place that this trip doesn't go to."""
    concerns_us = clause.has("to_us") or clause.has("party", "joins", "leaves")
    if clause.subject != "companion" or not clause.has("travel") or concerns_us:
        return False
    if not (reading.places or clause.has("travel", "went")):
        return False
    named = _places(reading, clause)
    is_near = any(_overlap(reading, place, ours) for place in named for ours in reading.places)
    return bool(named) and not is_near


def _is_their_budget(reading: Reading, clause: Clause) -> bool:
    """A bare budget goes with the trip of somebody else that the clause before tells of."""
    before = reading.message.beside(clause, -1) if reading.places and clause.has("amount_role", "budget") else None
    is_bare = clause.subject != "speaker" and not (clause.has("mood", "contrast") or clause.has("plural"))
    return before is not None and is_bare and _is_others_trip(reading, before)


def _is_long_ago(reading: Reading, clause: Clause) -> bool:
    """Whether a clause names a year gone by, or tells in the past tense of another occasion or another country."""
    message = reading.message
    if any(_EARLIEST_YEAR <= (message.number_in(hit) or 0) < reading.today.year for hit in clause.of("in_year")):
        return True
    if not clause.has("tense", "past") or message.of("tense", "recent"):
        return False
    if clause.has("occasion"):
        return True
    if not (reading.places and clause.has("travel", "went")):
        return False
    ours = {_country(place) for place in (*reading.places, reading.state.origin.id)}
    countries = {_country(place) for place in _places(reading, clause)}
    return bool(countries) and countries.isdisjoint(ours)


def _places(reading: Reading, clause: Clause) -> list[str]:
    return [reading.place(named).id for _, named in reading.message.mentions(Named, clause)]


def _overlap(reading: Reading, one: str, other: str) -> bool:
    return one == other or reading.atlas.contains(one, other) or reading.atlas.contains(other, one)


def _country(place_id: str) -> str:
    return place_id.partition("/")[0]


def _is_given_up(message: Message, clause: Clause) -> bool:
    """A former plan stands until the message goes on to tell of the present one."""
    if not clause.has("mood", "former"):
        return False
    later = message.clauses[clause.index + 1 : clause.index + 5]
    return any(each.has("mood", "present", "correction", "contrast") or each.has("place") for each in later)


def _take_back_jokes(message: Message) -> None:
    """ "Just kidding" takes back its own clause, or the one before where it stands alone."""
    for hit in message.of("joke"):
        clause = message.clause_at(hit.start)
        clause.aside = "hypothetical"
        if clause.index and not message.loose_words(clause, "joke", "glue"):
            message.clauses[clause.index - 1].aside = "hypothetical"
