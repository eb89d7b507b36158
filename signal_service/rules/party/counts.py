"""The head count that a message gives, from its totals and its lists of who comes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.members import NAME, Member
from signal_service.rules.party.rolls import Roll

LARGEST_PARTY = 500
_ABOUT_PEOPLE = ("member", "unlisted", "company", "party", "party_clause", "no_count", "we")
_LONGEST_EVIDENCE = 40
# A larger figure in passing is more likely a wedding's or a conference's.
_USUAL_MOST = 30


@dataclass(frozen=True, slots=True)
class Count:
    start: int
    end: int
    people: int
    # Whether a figure states it, rather than a list adding up to it.
    is_stated: bool
    # Whether it is said to be everybody: 一共五个人.
    is_final: bool = False


def head_count(reading: Reading, rolls: Sequence[Roll], after_change: bool) -> Count | None:
    """Of several counts the largest tells of everybody, unless one is final or a correction."""
    message = reading.message
    told = [roll for roll in rolls if _travels(reading, roll) and _is_told(reading, roll, after_change)]
    told = _since_correction(message, told)
    counts = [count for roll in told if (count := _count(reading, roll))]
    if final := [count for count in counts if count.is_final]:
        return final[-1]
    if not any(count.is_stated and count.people > 2 for count in counts):
        if any(not member.size for roll in told if not roll.total and roll.others for member in roll.members):
            return next((count for count in counts if count.is_stated and count.people > 1), None)
        counts += _gathered(message, told, counts)
    return max(reversed(counts), key=lambda count: count.people, default=None)


def says_little_else(message: Message, clause: Clause, words: float = 1) -> bool:
    return message.loose_words(clause, *_ABOUT_PEOPLE) <= words


def _travels(reading: Reading, roll: Roll) -> bool:
    """Whether a list is worded as the people on a trip, and not merely as people."""
    message, first = reading.message, roll.members[0]
    if _is_denied(roll) or (reading.state.people > 1 and _is_a_share(message, roll)):
        return False
    if roll.end - 1 in reading.claimed and not roll.has("ours"):
        return False
    if first.key == NAME and reading.foreign and "people" not in reading.asked:
        return "idle" in message.roles("company", roll.end)  # "Delta and I need a window seat" names an airline.
    if roll.has_speaker:
        is_beside_me = len(roll.members) == 2 and roll.members[1].is_speaker and roll.links[1] == "with"
        return len(roll.members) > 1 and (not is_beside_me or _is_going(roll))
    if roll.lead == "and" and roll.others and not reading.destinations:
        return says_little_else(message, roll.clause, 0)
    if roll.is_escorted or roll.has("adults", "couples") or any(member.is_whole for member in roll.members):
        return True
    if roll.lead == "for":
        return first.key == "two" and _is_going(roll)
    is_terse = says_little_else(message, roll.clause, 0)
    if is_terse and ("people" in reading.asked or len(roll.members) > 1) and not roll.has(NAME):
        return True
    opening = not reading.destinations and roll.clause.sentence in reading.trip_sentences
    return _is_roll_call(message, roll) and says_little_else(message, roll.clause, 6 if opening else 1)


def _is_going(roll: Roll) -> bool:
    return roll.clause.has("party_clause", "travelling", "more_too")


def _is_denied(roll: Roll) -> bool:
    """The "no" of "wait no four of us" corrects, and denies nothing."""
    corrections = {hit.end for hit in roll.clause.of("mood", "correction")}
    denials = [hit for hit in roll.clause.of("negation") if hit.start not in corrections]
    return any(0 <= roll.start - hit.end <= 1 + (roll.is_english and bool(roll.lead)) for hit in denials)


def _is_a_share(message: Message, roll: Roll) -> bool:
    """In 一个人预算四千, 一个人 means each."""
    is_one = len(roll.members) == 1 and roll.members[0].key == "people" and roll.members[0].size == 1
    return is_one and any(
        "money" in message.tokens[at].kinds for at in range(roll.end, min(roll.end + 5, roll.clause.end))
    )


def _is_roll_call(message: Message, roll: Roll) -> bool:
    """ "Three friends" and 两老一小 name everybody; "two kids" and "my two friends" don't."""
    opens_with_figure = message.tokens[roll.start].number is not None
    return opens_with_figure and (
        roll.has("counted", "role") or len({member.generation for member in roll.members}) > 1
    )


def _is_told(reading: Reading, roll: Roll, after_change: bool) -> bool:
    """Whether a list is there to tell how many travel, as "my wife and I don't drink" is not."""
    clause = roll.clause
    if "people" in reading.asked and reading.foreign:
        return True
    if clause.has("party_clause", "part") and not (roll.has_speaker or roll.is_escorted or roll.has("ours")):
        return False
    if not reading.state.people:
        return _is_first_count(reading, roll)
    if clause.has("limit") or clause.has("party_clause", "outing"):
        return False
    return _is_new_total(reading, roll, after_change) if roll.has_figure else _is_new_list(reading, roll)


def _is_first_count(reading: Reading, roll: Roll) -> bool:
    message, clause = reading.message, roll.clause
    if not reading.destinations or reading.foreign or clause.sentence in reading.trip_sentences:
        return True
    if roll.members[0].size > _USUAL_MOST:
        return says_little_else(message, clause, 0) and not reading.message.clauses[1:]
    is_cued = clause.has("party_clause", "travelling", "recount", "only", "whole") or clause.has("mood", "intent")
    return is_cued or says_little_else(message, clause, 3 if roll.has_figure else 2)


def _is_new_total(reading: Reading, roll: Roll, after_change: bool) -> bool:
    """A figure below the count that stands may be a part of the party: "two of us want to surf"."""
    message, clause = reading.message, roll.clause
    if reading.foreign or says_little_else(message, clause, 2 if after_change else 0):
        return True
    if roll.size() > reading.state.people and roll.has("ours"):
        return says_little_else(message, clause, 4)
    if _is_recount(clause):
        return says_little_else(message, clause, 3)
    is_going = clause.has("party_clause", "travelling") and says_little_else(message, clause, 0.5 + roll.is_english)
    return is_going or clause.sentence in reading.trip_sentences


def _is_new_list(reading: Reading, roll: Roll) -> bool:
    message, clause = reading.message, roll.clause
    if roll.has_speaker or reading.state.people == 1:
        is_trip = clause.sentence in reading.trip_sentences or reading.foreign
        return is_trip or says_little_else(message, clause, 3 if _is_recount(clause) else 1)
    return _is_recount(clause) and not clause.has("we") and says_little_else(message, clause)


def _is_recount(clause: Clause) -> bool:
    return clause.has("party_clause", "recount", "only", "whole") or clause.has("mood", "correction")


def _since_correction(message: Message, rolls: list[Roll]) -> list[Roll]:
    """In "four of us, no wait, three", only what follows the correction counts."""
    turns = [hit.start for hit in message.of("mood", "correction", "present")]
    turns += [hit.start for hit in message.of("party_clause", "recount", "only")]
    totals = [
        roll for roll in rolls if roll.total and (roll.total.size > 1 or says_little_else(message, roll.clause, 0))
    ]
    if len(totals) > 1 and any(totals[-2].end <= at < totals[-1].end for at in turns):
        return rolls[rolls.index(totals[-1]) :]
    return rolls


def _count(reading: Reading, roll: Roll) -> Count | None:
    total = roll.total or _opening_total(roll)
    is_stated = total is not None or not (roll.has_speaker or roll.is_escorted)
    unnamed = _unnamed(reading, roll)
    if unnamed is None or not _is_countable(roll):
        return None
    people = total.size if total and _is_all(roll) else roll.size(unnamed)
    is_final = total is not None and people > 1 and roll.clause.has("party_clause", "whole", "only")
    return Count(roll.start, roll.end, people, is_stated, is_final) if 0 < people <= LARGEST_PARTY else None


def _opening_total(roll: Roll) -> Member | None:
    """The count of 共11人陪他去, which those named after it are part of."""
    first = roll.members[0]
    return (
        first
        if first.is_whole and any(hit.end <= first.start + 1 for hit in roll.clause.of("party_clause", "whole"))
        else None
    )


def _is_all(roll: Roll) -> bool:
    """ "With 4 people" mostly means four in all, while 带4个人 makes five."""
    stands_alone = len(roll.members) == 1 and (roll.is_english or not roll.has("people"))
    return stands_alone or roll.clause.has("party_clause", "whole")


def _unnamed(reading: Reading, roll: Roll) -> int | None:
    """How many travel without being in a list: the speaker, or the parents who say "we". None where that is unknown."""
    first = roll.members[0]
    if roll.has_speaker or roll.lead == "for" or roll.has("couple", "ours", "pair", "alone"):
        return 0
    if roll.has("adults") or (roll.total and (roll.is_english or roll.lead not in ("and", "bring", "with"))):
        return 0
    if roll.is_escorted and any(hit.end <= roll.start for hit in roll.clause.of("we")):
        return 2 if all(member.generation == "young" for member in roll.members) else None
    if roll.is_escorted or roll.lead == "and":
        return int(roll.is_escorted or not first.is_whole)
    return int(not (first.is_whole or roll.has("adults", "couples") or _is_roll_call(reading.message, roll)))


def _is_countable(roll: Roll) -> bool:
    """带孩子 and 和朋友去 give no number, though 我和朋友 and 带老婆孩子 likely do."""
    if len(roll.members) > 1:
        return True
    only = roll.members[0]
    return not only.is_guess and (only.key != "dependants" or roll.is_escorted)


def _gathered(message: Message, rolls: Sequence[Roll], counts: Sequence[Count]) -> list[Count]:
    """One count of those who are named apart: 带上女儿去三亚，我和老公都请了假."""
    named = [roll for roll in rolls if roll.others and (roll.has_speaker or roll.is_escorted or roll.lead == "and")]
    groups = [roll for roll in rolls if _is_core(roll) and roll not in named]
    if len(named) + len(groups) < 2 or not named or not (counts or len(named) > 1):
        return []
    sizes = _by_generation(message, [*named, *groups])
    adults = max((member.size for roll in rolls for member in roll.members if member.key == "adults"), default=0)
    if any(member.key == "couple" for roll in (*named, *groups) for member in roll.members):
        sizes["partner"] = 1
    young = sizes.pop("young", 0)
    people = max(adults, 1 + sum(sizes.values())) + young
    start, end = rolls[0].start, min(rolls[-1].end, rolls[0].start + _LONGEST_EVIDENCE)
    return [Count(start, end, people, is_stated=False)]


def _is_core(roll: Roll) -> bool:
    """Whether a list has the grown-ups of a party, whom children named elsewhere add to."""
    return any(
        member.key == "adults" or (member.is_whole, member.generation) == (True, "partner") for member in roll.members
    )


def _by_generation(message: Message, rolls: Sequence[Roll]) -> dict[str, int]:
    """Those in one list are different people. Across lists, only singles with different nouns are."""
    sizes: dict[str, int] = defaultdict(int)
    singles: dict[str, set[str]] = defaultdict(set)
    for roll in rolls:
        listed: dict[str, int] = defaultdict(int)
        for member in roll.others:
            listed[member.generation] += member.size * (member.key != "adults")
            if _is_single(member):
                singles[member.generation].add(message.tokens[member.end - 1].word)
        for generation, size in listed.items():
            sizes[generation] = max(sizes[generation], size, len(singles[generation]))
    return sizes


def _is_single(member: Member) -> bool:
    return member.key == "one" and member.generation != "partner"
