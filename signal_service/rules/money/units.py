"""What an amount is given per, and how many of that there are."""

from signal_service.mentions.lengths import Length
from signal_service.reading import Reading
from signal_service.rules.money.passages import DEALINGS, Sum, loose_weight
from signal_service.rules.money.things import hits_in
from signal_service.text.phrases import Hit


def units_of(reading: Reading, each: Sum) -> list[str]:
    units = [*each.amount.per, *(hit.key for hit in per_phrases(each)), *_daily(reading, each)]
    if each.plays("single"):
        units = [unit for unit in units if unit != "night"]
    if each.plays("for_one") and each.says_itself("budget") and reading.state.people > 1:
        units.append("person")
        reading.claimed.update(range(each.at, each.own.stop))
    return list(dict.fromkeys(units))


def per_phrases(each: Sum) -> list[Hit]:
    """The words for what an amount is given per, near it or as a clause of their own: "500, per person"."""
    message, is_total = each.message, each.says_itself("total", "whole_trip")
    bare = [
        part
        for part in each.reach[1:]
        if not (is_total or loose_weight(message, part) or hits_in(message, [part], "item"))
    ]
    near = [
        hit
        for hit in hits_in(message, [each.own], "per")
        if loose_weight(message, range(min(hit.start, each.at), max(hit.end, each.at))) <= 3
        and not (hit.key == "day" and each.plays("in_all"))
    ]
    return near + hits_in(message, bare, "per")


def _daily(reading: Reading, each: Sum) -> list[str]:
    """In 玩5天，一天预算200 the one day is what the budget is for, and no length."""
    message = reading.message
    days = [at for at in range(max(each.own.start, each.at - 4), each.at) if message.tokens[at].value == Length(1)]
    if not days or each.cues & DEALINGS or each.has("unrelated") or each.plays("stated"):
        return []
    if reading.state.days > 1 or any(at != days[0] for at, _ in message.mentions(Length)):
        reading.claimed.add(days[0])
        return ["day"]
    return []


def quantity(each: Sum) -> tuple[int, list[str]]:
    """How many a price is said to be for ("3 nights at 200 a night"), and what it is still to be multiplied by."""
    message, per, times = each.message, list(each.per), 1
    parts = each.reach if each.per else [each.own]
    lengths = [value for part in parts for at in part if isinstance(value := message.tokens[at].value, Length)]
    counted = [(hit.key, message.number_in(hit) or 0) for hit in each.hits("counted")]
    counts = {key: count for key, count in reversed(counted) if count > 1 or (count and each.per)}
    by_time = [unit for unit in per if unit in ("night", "day")]
    is_unit_price = not per and each.plays("unit_price") and not (each.has("total") or each.plays("for_party"))
    if lengths and (by_time or is_unit_price):
        times, per = lengths[0].count, [unit for unit in per if unit not in by_time]
    if "times" in counts and times == 1 and (each.per or is_unit_price):
        return counts["times"], per[1:]
    if "rooms" in counts and (each.per or is_unit_price):
        return times * counts["rooms"], [unit for unit in per if unit in by_time]
    if "things" in counts and (len(each.per) > len(by_time) or (is_unit_price and times == 1)):
        return times * counts["things"], [unit for unit in per if unit in by_time]
    return times, per
