"""Clauses without an amount tell of the one beside them: 机票买好了，一共2600; "320, haven't paid"."""

from signal_service.message import Clause, Message
from signal_service.rules.money.passages import DEALINGS, DECISIVE, Sum, cues_in, loose_weight, whole
from signal_service.rules.money.things import is_beside, is_weak

_FURTHEST_CLAUSE = 3
# What a neighbouring clause can still add to an amount whose own words settle what it is.
_REMARKS = frozenset(
    {"all", "correct", "mistake", "running", "rest", "final", "ours", "opinion", "in_advance", "recalled"}
)
# What counts even from a clause that says much else; and what counts only from the very next one.
_WEIGHTY = DEALINGS | {"budget", "as_budget", "into_budget", "correct", "mistake", "unrelated", "planned"}
_OF_ANY_SUM = frozenset(
    {"budget", "as_budget", "into_budget", "for_trip", "whole_trip", "correct", "mistake", "running"}
)
_CLOSE = frozenset({"quote", "priced", "opinion", "done", "again"})


def look_around(each: Sum, occupied: set[int]) -> None:
    """Adds to an amount's reach and cues. `occupied` are the clauses that have amounts of their own."""
    clauses = each.message.clauses
    settled = each.cues & DECISIVE - {"booked", "quote", "owed", "deposit"}
    is_complete = _says_it_all(each)
    for step in _open_sides(each):
        for offset in range(step, step * (_FURTHEST_CLAUSE + 1), step):
            index = each.clause.index + offset
            if not 0 <= index < len(clauses) or index in occupied or _is_another_matter(each, clauses[index]):
                break
            if _is_another_amounts(each, clauses[index], occupied) or _is_told_in_full(each, clauses[index]):
                break
            part = whole(clauses[index])
            cues = _lent(each, cues_in(each.message, part), step, settled)
            if is_complete:
                cues &= _OF_ANY_SUM
            belongs = bool(cues & DEALINGS) or _goes_with(each, clauses[index], offset)
            belongs &= not (is_complete and (clauses[index].has("item") or clauses[index].has("money")))
            cues = cues if belongs else cues & (_WEIGHTY | _CLOSE) - {"done"}
            each.cues |= cues if abs(offset) == 1 else cues - _CLOSE
            if belongs:
                each.reach.append(part)


def _says_it_all(each: Sum) -> bool:
    """Whether an amount's own words make it the whole trip's, so that things and dealings nearby are only reasons."""
    if each.hits("item") or each.clause.has("money", *DEALINGS - {"paid"}):
        return False
    if each.says_itself("running"):
        return each.says_itself("total", "paid", "priced")
    is_step = each.plays("raise_by", "lower_by") and each.says_itself("up", "down", "budget")
    is_ours = each.clause.has("subject", "speaker") and each.plays("raise_to", "have", "can_do")
    return (is_step or is_ours) and not each.says_itself("paid")


def _open_sides(each: Sum) -> list[int]:
    """The directions in which no other amount of its clause stands between an amount and the next clause."""
    edges = {-1: range(each.clause.start, each.own.start), 1: range(each.own.stop, each.clause.end)}
    return [step for step, edge in edges.items() if not any("money" in each.message.tokens[at].kinds for at in edge)]


def _is_told_in_full(each: Sum, other: Clause) -> bool:
    """Once the words have named a thing and a dealing, an earlier sentence or another thing's dealing adds nothing."""
    if not (each.cues & DEALINGS and each.hits("item")):
        return False
    if other.sentence < each.clause.sentence:
        return not other.has("money_note", "mistake", "correct")
    if other.index < each.clause.index and other.has("money", "paid") and other.has("money_note", "rest"):
        return not each.says_itself("rest") and each.has("booked")
    return each.says_itself("paid") and other.has("money", "unpaid") and _names_other_thing(each, other)


def _names_other_thing(each: Sum, other: Clause) -> bool:
    own = {hit.key for hit in each.hits("item") if not is_beside(each.message, hit)}
    return bool(own and other.has("item")) and own.isdisjoint(other.keys("item"))


def _is_another_amounts(each: Sum, other: Clause, occupied: set[int]) -> bool:
    """A clause goes with an amount of its own sentence: the next if it names a thing, else the one before."""
    is_dealing, has_item = other.has("money", *DEALINGS), bool(each.hits("item"))
    if other.sentence != each.clause.sentence:
        beside = (each.message.beside(other, step) for step in (-2, -1, 1, 2))
        is_complete = has_item and each.is_paid and other.has("money", "paid")
        return is_complete or any(clause and clause.index in occupied for clause in beside)
    if other.index > each.clause.index:
        return is_dealing and other.has("item") and not has_item and other.index + 1 in occupied
    is_trailing = is_dealing and not other.has("item") and other.index - 1 in occupied
    return is_trailing and (has_item or other.has("money", "unpaid"))


def _is_another_matter(each: Sum, other: Clause) -> bool:
    """Whether a clause asks something, is about another thing, or undoes something before a new purchase."""
    message = each.message
    is_terms = other.aside == "hearsay" and other.has("money", "unpaid") and other.index == each.clause.index + 1
    is_terms |= other.aside == "hearsay" and other.has("money", "deposit") and other.index == each.clause.index - 1
    if (
        other.question
        or (other.aside not in ("", each.clause.aside) and not is_terms)
        or _tells_of_trip(message, other)
    ):
        return True
    is_dealing = other.has("item") and other.has("money", *DEALINGS)
    if is_dealing and (
        (other.sentence > each.clause.sentence and each.cues & DEALINGS) or (each.plays("for_item") and each.loose > 1)
    ):
        return True
    if other.has("money", "paid") and each.says_itself("paid", "booked") and _names_other_thing(each, other):
        return True
    own, theirs = (
        {hit.key for hit in hits if not is_weak(message, hit)} for hits in (each.hits("item"), other.of("item"))
    )
    categories = {key.partition(".")[0] for key in own | theirs}
    if own and theirs and not own & theirs and categories not in ({"lodging"}, {"food"}):
        return True
    return other.has("money", "cancel", "called_off", "refund") and each.has("booked", "unpaid", "set_aside")


def _tells_of_trip(message: Message, clause: Clause) -> bool:
    names_place = any("place" in message.tokens[at].kinds for at in whole(clause))
    return (
        names_place and not clause.has("money", "budget", *DEALINGS) and (clause.has("place") or not clause.has("item"))
    )


def _goes_with(each: Sum, other: Clause, offset: int) -> bool:
    """Whether a clause that lends no dealing may still name what an amount is for, or how many of it."""
    loose = loose_weight(each.message, whole(other))
    if not other.has("item") or each.hits("item"):
        return loose <= 4 - abs(offset)
    is_trip_sized = each.says_itself("total", "cap") and each.is_round and not each.has("done")
    if offset < 0 and other.has("money_note", "including") and not each.cues & DEALINGS:
        # "The budget, excluding souvenirs, is 1,400".
        return False
    if is_trip_sized or each.says_itself("budget", "whole_trip", "for_trip"):
        is_heading = offset == -1 and not (loose or other.has("negation"))
        return is_heading and not (each.names("length") or each.has("whole_trip", "for_trip"))
    is_new_thought = other.sentence != each.clause.sentence and each.clause.has("subject", "speaker")
    if (offset > 0 and each.plays("raise_to")) or (is_new_thought and not each.cues & (DEALINGS | {"mistake"})):
        return False
    if each.plays("set") and each.is_round and other.has("money", "quote"):
        return False
    if offset < 0 and other.has("money_note", "mistake", "correct"):
        return True
    if offset == -1 and each.loose <= other.has("money", *DEALINGS):
        return True
    is_in_list = len(each.message.clauses) > _FURTHEST_CLAUSE and not each.cues & DEALINGS
    is_wish = other.has("wish") and not other.has("money", *DEALINGS)
    return abs(offset) < _FURTHEST_CLAUSE and loose <= 1 and not (is_wish or is_in_list)


def _lent(each: Sum, cues: set[str], step: int, settled: set[str]) -> set[str]:
    """Those of a neighbouring clause's cues that bear on an amount. `step` is -1 for an earlier clause."""
    has_item = bool(each.hits("item"))
    if cues & {"as_budget", "into_budget"} and step > 0 and not (has_item and each.cues & DEALINGS):
        return cues & {"as_budget", "into_budget", "budget"}
    if "budget" in settled:
        return cues & {"correct", "mistake", *(["set_aside"] if has_item else [])}
    if settled and not each.plays("fee"):
        return cues & {
            *_REMARKS,
            *([] if has_item else ["unrelated"]),
            *(["for_trip"] if each.says_itself("windfall") else []),
            *(["unpaid", "owed"] if step > 0 else ["deposit"]),
        }
    if each.has("booked", "deposit"):
        cues -= {"quote", "planned", "budget", "refund"}
    if each.plays("set") and not has_item:
        cues -= {"quote"}
    if each.has("quote") and step < 0:
        cues -= DEALINGS - ({"set_aside", "unpaid"} if each.plays("foretold") else set())
    if has_item:
        cues -= {"whole_trip"}
    if has_item or each.loose > 2 or (step > 0 and each.has("done")):
        cues -= {"budget"}
    if each.plays("set", "raise_to") and not has_item:
        cues -= {"cancel", "unrelated"}
    return cues - {"cap", "including", "total"} if step < 0 else cues
