"""The head count that a message's totals and lists of who comes add up to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from signal_service.message import Message
from signal_service.rules.party.brevity import says_little_else
from signal_service.rules.party.who.members import Member, figure_in
from signal_service.rules.party.who.rolls import Roll

LARGEST_PARTY = 500
_LONGEST_EVIDENCE = 40
# How far before a figure a "no wait" still makes it a correction.
_CLAUSES_TO_A_TURN = 3


@dataclass(frozen=True, slots=True)
class Count:
    start: int
    end: int
    people: int
    # Whether a figure states it, rather than a list adding up to it.
    is_stated: bool
    # Whether it is said to be everybody: 一共五个人.
    is_final: bool = False
    # Whether its words say what each person is to the speaker.
    names_everybody: bool = False


def head_count(message: Message, rolls: Sequence[Roll]) -> Count | None:
    """Of several counts the largest tells of everybody, unless one is final or a correction."""
    rolls = _since_correction(message, rolls)
    counts = [_for_all_families(message, roll, count) for roll in rolls if (count := _count(roll))]
    counts = [count for count in counts if count.people]
    if final := [count for count in counts if count.is_final]:
        return final[-1]
    starts = {roll.start for roll in rolls if roll.has("ours")}
    if ours := [count for count in counts if count.start in starts and count.people > 2]:
        return max(ours, key=lambda count: count.people)
    if not any(count.is_stated and count.people > 2 for count in counts):
        if _has_uncounted(rolls):
            return next((count for count in counts if count.is_stated and count.people > 1), None)
        counts += _gathered(message, rolls)
    return max(reversed(counts), key=lambda count: (count.people, count.is_stated), default=None)


def _for_all_families(message: Message, roll: Roll, count: Count) -> Count:
    """两家人，每家两大一小 makes six, and an unknown number where the families are not counted."""
    if roll.has("families") or not roll.clause.has("party_clause", "each_family"):
        return count
    families = next((figure_in(message, hit.start, hit.end) for hit in message.of("families")), 0)
    return replace(count, people=count.people * families, names_everybody=False)


def _since_correction(message: Message, rolls: Sequence[Roll]) -> Sequence[Roll]:
    """In "four of us, no wait, three", only what follows the correction counts."""
    turns = [*message.of("mood", "correction", "present"), *message.of("party_clause", "recount", "only")]
    has_former = bool(message.of("mood", "former"))
    totals = [roll for roll in rolls if roll.total]
    totals = [roll for roll in totals if roll.size() > 1 or has_former or says_little_else(message, roll.clause, 0)]
    if len(totals) < 2:
        return rolls
    last = totals[-1]
    start = max(totals[-2].end, message.clauses[max(last.clause.index - _CLAUSES_TO_A_TURN, 0)].start)
    is_corrected = any(start <= hit.start < last.end for hit in turns) and not last.clause.has("limit")
    return rolls[rolls.index(last) :] if is_corrected else rolls


def _has_uncounted(rolls: Sequence[Roll]) -> bool:
    """Whether some come, such as "the kids", whose number is given nowhere."""
    others = [member for roll in rolls if not roll.total for member in roll.others]
    counted = {member.generation for member in others if member.size > 1}
    if any(roll.has_speaker and len(roll.members) > 2 for roll in rolls):
        counted.add("")  # The list says who "the family" are.
    return any(not member.size and member.generation not in counted for member in others)


def _count(roll: Roll) -> Count | None:
    total = roll.total or _opening_total(roll)
    unnamed = _unnamed(roll)
    if unnamed is None or not _is_countable(roll):
        return None
    people = total.size if total and _is_all(roll) else roll.size(unnamed)
    is_stated = total is not None or not (roll.has_speaker or roll.is_escorted)
    is_final = total is not None and people > 1 and roll.clause.has("party_clause", "whole", "only")
    names_everybody = people == 1 + sum(member.size for member in roll.others if member.generation)
    count = Count(roll.start, roll.end, people, is_stated, is_final, names_everybody)
    return count if 0 < people <= LARGEST_PARTY else None


def _opening_total(roll: Roll) -> Member | None:
    """The count of 共11人陪他去, which those named after it are part of."""
    first = roll.members[0]
    is_marked = any(hit.end <= first.start + 1 for hit in roll.clause.of("party_clause", "whole"))
    return first if first.is_whole and is_marked else None


def _is_all(roll: Roll) -> bool:
    """ "With 4 people" mostly means four in all, while 带4个人 makes five."""
    stands_alone = len(roll.members) == 1 and (roll.is_english or not roll.has("people"))
    return stands_alone or roll.clause.has("party_clause", "whole")


def _unnamed(roll: Roll) -> int | None:
    """How many travel without being in a list: the speaker, or the parents who say "we". None where that is unknown."""
    if roll.is_ours or roll.lead == "for" or roll.has("adults", "pair", "alone"):
        return 0
    if roll.total and (roll.is_english or not roll.lead):
        return 0
    if roll.is_escorted and any(hit.end <= roll.start for hit in roll.clause.of("plural")):
        return 2 if all(member.generation == "young" for member in roll.members) else None
    is_complete = roll.members[0].is_whole or roll.has("couples") or roll.is_roll_call or "bring" in roll.links
    return int(roll.is_escorted or not is_complete)


def _is_countable(roll: Roll) -> bool:
    """带孩子 and 和朋友去 give no number, though 我和朋友 and 带老婆孩子 likely do."""
    only = roll.members[0]
    is_bare = only.key == "dependants" and roll.opens_with_figure and not (roll.is_escorted or roll.is_roll_call)
    return len(roll.members) > 1 or not (only.is_guess or only.key == "aged" or is_bare)


def _gathered(message: Message, rolls: Sequence[Roll]) -> list[Count]:
    """One count of those who are named apart: 带上女儿去三亚，我和老公都请了假."""
    rolls = [roll for roll in rolls if roll.lead != "hosts"]
    named = {roll for roll in rolls if roll.others and (roll.has_speaker or roll.lead or roll.has("aged"))}
    lists = [roll for roll in rolls if roll in named or any(map(_is_grown_ups, roll.members))]
    if not named or len(lists) < 2 or not any(map(_is_countable, lists)):
        return []
    members = [member for roll in lists for member in roll.members]
    sizes = _by_generation(message, lists)
    if any(member.key == "couple" for member in members):
        sizes["partner"] = 1
    young = sizes.pop("young", 0)
    adults = max([1 + sum(sizes.values()), *(member.size for member in members if member.key == "adults")])
    start = lists[0].start
    return [Count(start, min(lists[-1].end, start + _LONGEST_EVIDENCE), adults + young, is_stated=False)]


def _is_grown_ups(member: Member) -> bool:
    """Whether children who are named elsewhere add to it, as they don't to "the two of us"."""
    return member.key == "adults" or (member.is_whole and member.generation == "partner")


def _by_generation(message: Message, rolls: Sequence[Roll]) -> dict[str, int]:
    """Those in one list are different people. Across lists, only singles with different nouns are."""
    sizes: dict[str, int] = defaultdict(int)
    singles: dict[str, set[str]] = defaultdict(set)
    listed: dict[str, int] = defaultdict(int)
    for roll, before in zip(rolls, [None, *rolls], strict=False):
        # In "taking 24 students to Berlin with two teachers", the second list goes on with the first.
        if not (before and before.clause is roll.clause and roll.is_english and roll.lead == "with"):
            listed.clear()
        for member in roll.others:
            listed[member.generation] += member.size * (member.key != "adults")
            if member.key == "one" and member.generation != "partner":
                singles[member.generation].add(message.tokens[member.end - 1].word)
        for generation, size in listed.items():
            sizes[generation] = max(sizes[generation], size, len(singles[generation]))
    aged = {
        message.said(each.start, each.end): each.size for roll in rolls for each in roll.others if each.key == "aged"
    }
    sizes["young"] = max(sizes["young"], sum(aged.values()))  # 女儿8岁，儿子5岁
    return sizes
