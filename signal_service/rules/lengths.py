"""The length of the whole trip."""

from signal_service.mentions.dates import Dates
from signal_service.mentions.lengths import Length
from signal_service.mentions.places import AREAS
from signal_service.reading import CUED, IMPLIED, LIKELY, Reading
from signal_service.rules.length_choice import RESTATING, best_length
from signal_service.rules.length_evidence import (
    ENOUGH,
    LONGEST_UNCUED,
    SURE,
    CuedLength,
    corrects,
    points,
    possible_lengths,
)
from signal_service.rules.length_steps import last_set, read_length_step
from signal_service.rules.surroundings import surroundings
from tripgraph import keys
from tripgraph.v1 import signal_pb2 as pb
from tripgraph.v1.facts_pb2 import Place

_LONGEST_BARE_ANSWER = 120
_NEAR = 3
_OPERATIONS = {"total": pb.DURATION_OPERATION_TOTAL, "correct": pb.DURATION_OPERATION_CORRECT}


def adjustment(length: Length, roles: set[str]) -> int:
    """The days that a length adds or takes away, or 0 where it states how many there are."""
    if roles & {"correct", "total"} and not length.change:
        return 0
    if "fewer" in roles:
        return -length.count
    return length.count * (length.change or "more" in roles)


def read_length(reading: Reading) -> None:
    stated: list[tuple[float, CuedLength]] = []
    changes: list[tuple[int, int]] = []
    # With nothing to add to, 出差后多玩两天 gives the length.
    is_request = not reading.destinations and bool(reading.trip_sentences)
    is_first = not reading.state.days and (is_request or any(reading.message.mentions(Dates)))
    is_first = is_first and not (reading.state.end_date or reading.foreign)
    possible = possible_lengths(reading)
    extension = _extension(reading, possible)
    for each in possible:
        if each is extension:
            continue
        if (change := adjustment(each.length, each.roles)) and not (is_first and change > 0):
            changes += [(each.at, change)] * _is_our_change(each)
        elif (earned := points(reading, each)) >= ENOUGH:
            stated.append((earned, each))
    earned, best = best_length(reading, stated)
    if changes and _can_adjust(reading) and not (best and best.roles & RESTATING and best.at > changes[0][0]):
        _adjust(reading, *changes[-1])
    elif not _read_bare_correction(reading) and best:
        _emit(reading, best.at, _cue(reading, best), best.length, CUED if earned >= SURE else IMPLIED)
    elif not (reading.has_signal("duration", "answer") or read_length_step(reading)):
        _read_bare_answer(reading)
    if extension and reading.has_signal("duration"):
        _adjust(reading, extension.at, extension.length.count)


def _extension(reading: Reading, possible: list[CuedLength]) -> CuedLength | None:
    """The days that follow a trip's first length: "three days for work, then two more days for myself"."""
    if reading.state.days or not possible or len(reading.places) > 1:
        return None
    *earlier, last = possible
    has_base = reading.has_signal("duration") or any(points(reading, each) >= ENOUGH for each in earlier)
    is_summed = any(RESTATING & reading.message.roles("length", at) for at, _ in reading.message.mentions(Length))
    is_more = adjustment(last.length, last.roles) > 0 and not (last.length.fewest or last.around.is_everyday)
    return last if has_base and is_more and not is_summed else None


def _is_our_change(each: CuedLength) -> bool:
    """ "Two more days" needs a clause about nothing else; "add two days" only a subject that is none."""
    around = each.around
    if each.is_adopted and not each.length.fewest:
        return True
    if each.length.fewest or around.is_everyday or around.is_a_things:
        return False
    if each.roles & {"more", "fewer"}:
        return around.before <= 1.5 * (each.clause.subject != "companion")
    return around.before <= around.is_ours and ("stay" in each.roles or not around.after)


def _cue(reading: Reading, each: CuedLength) -> str:
    """The name of the rule that a length is cited under."""
    if "total" in each.roles:
        return "total"
    if "correct" in each.roles or each.is_adopted or corrects(reading, each) or each.clause.has("settling", "ruling"):
        return "correct"
    if "days" in reading.asked:
        return "answer"
    return "stay" if each.roles or each.clause.sentence in reading.trip_sentences else "alone"


def _can_adjust(reading: Reading) -> bool:
    return bool(reading.state.days or reading.state.end_date) and not reading.has_signal("duration")


def _adjust(reading: Reading, at: int, days: int) -> None:
    command = pb.DurationCommand(operation=pb.DURATION_OPERATION_ADJUST, days=days)
    reading.emit("days more or fewer", at, at + 1, duration=command)


def _emit(reading: Reading, at: int, cue: str, length: Length, confidence: float = CUED) -> None:
    operation = _OPERATIONS.get(cue, pb.DURATION_OPERATION_SET)
    if cue == "alone" and len(reading.destinations) > 1:
        operation = pb.DURATION_OPERATION_UNCUED
    command = pb.DurationCommand(operation=operation, days=length.days)
    if place := _place_asked_about(reading) if cue in ("answer", "stay") else None:
        command = pb.DurationCommand(operation=operation, days=length.count, place=place)
    elif operation == pb.DURATION_OPERATION_SET and (city := _first_city(reading)):
        command.place.CopyFrom(city)
    # "From 6 to 8 days" is no rough length when there are 6.
    if length.fewest and not (cue == "correct" and length.fewest + length.nights == reading.state.days):
        both = (length.fewest + length.nights, length.days)
        totals = [pb.DurationCommand(operation=pb.DURATION_OPERATION_TOTAL, days=days) for days in both]
        doubt = pb.Doubt(key=keys.DURATION, readings=[pb.Signal(duration=total) for total in totals])
        reading.emit("rough length", at, at + 1, LIKELY, doubt=doubt)
    else:
        reading.emit(f"length: {cue}", at, at + 1, confidence, duration=command)


def _first_city(reading: Reading) -> Place | None:
    """The one city that opens a trip. The days said with it are its own, so that a second city's days add to them."""
    named = [place for signal in reading.signals for place in signal.destination.places]
    if reading.destinations or reading.state.scope.id or reading.state.days or len(named) != 1:
        return None
    entry = reading.atlas.get(named[0].id)
    return Place(id=entry.id, said=named[0].said) if entry and entry.kind not in AREAS else None


def _place_asked_about(reading: Reading) -> Place | None:
    key = reading.state.asked.key
    return next((Place(id=id) for id in reading.destinations if key == keys.stay(id)), None)


def _read_bare_correction(reading: Reading) -> bool:
    """A figure without "days" that its own words tie to the length: "extend it to 8", "make it 8"."""
    message = reading.message
    for hit in message.of("bare_length", "total", "correct", "more", "fewer", "new"):
        at = max(at for at in range(hit.start, hit.end) if message.tokens[at].number is not None)
        token, clause = message.tokens[at], message.clause_at(at)
        is_open = at not in reading.claimed and reading.tells_of_trip(clause) and not reading.has_signal("duration")
        if not is_open or token.number != token.count or not 0 < token.count <= _LONGEST_BARE_ANSWER:
            continue
        if hit.key != "total" and not (reading.state.days and surroundings(reading, at, "length").is_plain):
            continue
        if hit.key in ("more", "fewer"):
            _adjust(reading, at, token.count if hit.key == "more" else -token.count)
        elif hit.key != "new" or _is_about_length(reading, token.count):
            _emit(reading, at, "correct", Length(token.count, _counts_nights(reading)))
        else:
            continue
        return True
    return False


def _counts_nights(reading: Reading) -> bool:
    return any(length.nights for _, length in reading.message.mentions(Length))


def _is_about_length(reading: Reading, figure: int) -> bool:
    """Whether "make it 8" means days: the message speaks of days, or they or the dates were last set."""
    state = reading.state
    if any(reading.message.mentions(Length)):
        return True
    latest = last_set(reading)
    if reading.signals or figure > LONGEST_UNCUED or len(reading.destinations) > 1:
        return False
    is_nearer_party = abs(figure - state.people) <= abs(figure - state.days)
    if "days" in latest:
        return not ("people" in latest and is_nearer_party)
    return latest <= {"start_date", "end_date"} and abs(figure - state.days) <= _NEAR and not is_nearer_party


def _read_bare_answer(reading: Reading) -> None:
    """The answer to "how many days?", or the 5 of "not 4 days, 5"."""
    message = reading.message
    lengths = [at for at, _ in message.mentions(Length)]
    refused = any(message.is_denied(at) or "former" in message.roles("length", at) for at in lengths)
    old = [hit.end - 1 for hit in message.of("bare_length", "old")]
    refused = refused or any(message.tokens[at].count == reading.state.days != reading.state.people for at in old)
    # "Sorry, eight" mends the figure that was given last, whatever we have asked since.
    mends_another = bool(message.of("mood", "correction")) and "people" in last_set(reading) and not reading.foreign
    is_last_figure = bool(message.of("mood", "correction")) and last_set(reading) - {"end_date"} == {"days"}
    refused = refused or (is_last_figure and not (reading.foreign or reading.signals))
    if (refused or ("days" in reading.asked and not mends_another)) and not message.of("bare_date"):
        figures = [at for at in reading.bare_figures(_LONGEST_BARE_ANSWER) if at not in old]
        for at in figures if reading.foreign else _sole_plain_figure(reading, figures, len(old)):
            reading.claimed.add(at)
            nights = "nights" in reading.asked or _counts_nights(reading)
            _emit(reading, at, "correct" if refused else "answer", Length(message.tokens[at].count, nights))
            return


def _sole_plain_figure(reading: Reading, figures: list[int], refused: int) -> list[int]:
    """Our own question stands under every reply, so that a figure after it may as well be a child's age."""
    message = reading.message
    is_sole = sum("n" in token.kinds for token in message.tokens) - refused == 1
    likely = (at for at in figures if is_sole and message.tokens[at].count <= LONGEST_UNCUED)
    return [at for at in likely if surroundings(reading, at, "length").is_plain and not message.is_denied(at)]
