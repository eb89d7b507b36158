"""Lists of people, such as "me, my husband and our two boys" or 两大一小, and how many each comes to."""

from dataclasses import dataclass, field, replace

from signal_service.message import Clause, Message
from signal_service.rules.party.members import NAME, Member, find_members
from signal_service.rules.party.names import with_names
from signal_service.text.tokens import EDGE

_LONGEST_LINK = 9
_LONGEST_ROLL = 24
# Keys of the vocabulary's [company] table.
_ESCORTING = ("with", "bring", "each")
_LINKS = (*_ESCORTING, "and")
_COMMA = ","
_COUNTED = ("dependants", "counted", "adults")
_PLAIN = ("people", "tally")


@dataclass(slots=True, eq=False)
class Roll:
    """`links` holds what stands before each member: a key of [company], a comma, or nothing."""

    clause: Clause
    is_english: bool
    opens_with_figure: bool
    members: list[Member] = field(default_factory=list)
    links: list[str] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.members[0].start

    @property
    def end(self) -> int:
        return self.members[-1].end

    @property
    def lead(self) -> str:
        return self.links[0]

    @property
    def is_escorted(self) -> bool:
        """Whether its people come with somebody who is not named: "with my parents"."""
        return self.lead in _ESCORTING

    @property
    def has_speaker(self) -> bool:
        return any(member.is_speaker for member in self.members)

    @property
    def is_ours(self) -> bool:
        """Whether it can only be the speaker's own party."""
        return self.has("speaker", "ours", "couple")

    @property
    def is_roll_call(self) -> bool:
        """ "Three friends" and 两老一小 name everybody; "two kids" and "my two friends" don't."""
        generations = {member.generation for member in self.members}
        is_group = self.has("counted", "role") or len(generations) > 1
        return self.opens_with_figure and is_group and self.size() != 1

    @property
    def others(self) -> list[Member]:
        return [member for member in self.members if not (member.is_speaker or member.is_whole)]

    @property
    def has_figure(self) -> bool:
        """Whether it counts the party outright, rather than naming its people."""
        return any(member.is_whole or member.key == "adults" for member in self.members)

    def has(self, *keys: str) -> bool:
        return any(member.key in keys for member in self.members)

    @property
    def total(self) -> Member | None:
        """The count that closes the list by retelling it, as 两个人 does in 我和老公两个人."""
        last = self.members[-1]
        return last if last.is_whole and (len(self.members) == 1 or self._retells(last, self.links[-1])) else None

    def _retells(self, member: Member, link: str) -> bool:
        """A group with the speaker in it can't be added to the speaker, and "I'm going with four people" means four."""
        if not member.is_whole or link not in _LINKS:
            return member.is_whole
        return self.members[0].is_speaker and (member.key != "people" or (link == "with" and self.is_english))

    def size(self, unnamed: int = 0) -> int:
        """How many it comes to with so many who are not named, or 0 where the number of some is unknown."""
        people, is_known = unnamed, True
        for member, link in zip(self.members, self.links, strict=True):
            if self._retells(member, link):
                retells_others = is_known and unnamed and member.size == people - unnamed and member.key in _PLAIN
                people, is_known = people if retells_others else member.size, True
            else:
                people += member.size * (people if link == "each" else 1)
                is_known &= member.size > 0
        return people if is_known else 0


def find_rolls(message: Message) -> list[Roll]:
    rolls: list[Roll] = []
    for member in with_names(message, find_members(message)):
        last = rolls[-1] if rolls else None
        link = _link(message, last.end, member.start) if last else None
        if last and link == "" and _is_apposition(message, last.members[-1], member):
            last.members[-1] = replace(last.members[-1], end=member.end)
            continue
        if not (last and link is not None and _continues(message, last, member, link)):
            clause, is_english = message.clause_at(member.start), not message.tokens[member.end - 1].is_chinese
            rolls.append(Roll(clause, is_english, message.tokens[member.start].number is not None))
            link = _lead(message, member)
        if member.is_pronoun and any(each.generation == "young" for each in rolls[-1].members):
            continue
        rolls[-1].members.append(_referred(member, rolls) if member.is_pronoun else member)
        rolls[-1].links.append(link or "")
    return rolls


def _lead(message: Message, member: Member) -> str:
    """The word that brings a list in, even where a clause was cut off between the two."""
    before = message.tokens[member.start - 1]
    at = member.start - 1 - (before.word == _COMMA and before.start == before.end)
    keys = set() if message.tokens[at].kinds == EDGE else message.roles("company", at)
    return next((key for key in (*_LINKS, "for") if key in keys), "")


def _referred(pronoun: Member, rolls: list[Roll]) -> Member:
    """A pronoun stands for who was last named apart from the speaker: 宝宝一岁了，我和老公想带她去."""
    earlier = [roll.others[-1] for roll in sorted(rolls[-5:-1], key=lambda roll: not roll.has_speaker) if roll.others]
    earlier = [member for member in earlier if member.generation not in ("pronoun", "them")]
    if earlier and (pronoun.key == "pronoun") == (earlier[-1].size == 1):
        return replace(pronoun, size=earlier[-1].size, generation=earlier[-1].generation)
    return replace(pronoun, generation=pronoun.key)


def _link(message: Message, start: int, end: int) -> str | None:
    """What joins two members, or None where other words part them."""
    if end - start > _LONGEST_LINK or message.clause_at(start - 1).sentence != message.clause_at(end).sentence:
        return None
    link = ""
    for at in range(start, end):
        if keys := message.roles("company", at) - {"for"}:
            link = next((key for key in _LINKS if key in keys), link)
        elif message.tokens[at].word in ",«»":
            link = link or _COMMA
        elif "age" not in message.roles("no_count", at) and not _is_bracketed(message, at):
            return None
    return link


def _is_bracketed(message: Message, at: int) -> bool:
    return message.clause_at(at).closer == "»"


def _is_apposition(message: Message, before: Member, member: Member) -> bool:
    """As the name is in "my friend Sam"."""
    is_single = before.key == "one" and member.key in ("one", NAME) and before.end == member.start
    return is_single and not member.generation and not message.tokens[member.start].is_chinese


def _continues(message: Message, roll: Roll, member: Member, link: str) -> bool:
    last = roll.members[-1]
    is_same_clause = message.clause_at(last.start) is message.clause_at(member.start)
    if len(roll.members) >= _LONGEST_ROLL or (member.is_speaker and roll.has_speaker):
        return False
    if member.key == "couple" and link in _LINKS:
        return True
    if last.is_whole and last.size > 2 and link in _ESCORTING and member.generation == "young":
        return False  # In "a family of four with two kids", the kids are among the four.
    if last.is_speaker and len(roll.members) == 1 and member.is_pronoun and not is_same_clause:
        return False
    if link in _ESCORTING and not is_same_clause and not (roll.lead or roll.is_ours or roll.has_figure):
        return False
    if link in _LINKS:
        return not _opens_a_statement(message, roll, member, link)
    if last.is_whole or _breaks_down(last, member) or member.is_pronoun:
        return False
    if link == _COMMA and len(roll.members) == 1 and not roll.lead and (last.is_guess or last.key == "several"):
        return False
    if member.is_whole:
        is_after_list = len(roll.members) > 1 and member.size > 1
        return is_after_list or (link != _COMMA and not last.is_speaker)
    is_predicate = last.is_speaker and len(roll.members) == 1 and not link and last.end < member.start
    if is_predicate or (roll.has_speaker and member.key == "adults"):
        return False
    return not _opens_a_statement(message, roll, member, link)


def _breaks_down(group: Member, member: Member) -> bool:
    """As in "two kids, a boy and a girl"."""
    is_alike = group.generation == member.generation != ""
    is_one_of_them = group.key in _COUNTED and member.key == "one" and group.size > 1
    return is_alike and (member.is_guess or is_one_of_them)


def _opens_a_statement(message: Message, roll: Roll, member: Member, link: str) -> bool:
    """Whether a member after a comma is the subject of something new: 就我和老公，孩子要上学."""
    clause, last = message.clause_at(member.start), roll.members[-1]
    if clause is message.clause_at(last.start) or link in _ESCORTING:
        return False
    says_more = message.loose_words(clause, "member", "company", "no_count") > (member.key == NAME)
    if not says_more or any(hit.start == member.end for hit in clause.of("company", *_LINKS)):
        return False
    if member.is_speaker:
        return link != "and" or roll.has_figure or roll.start > roll.clause.start + 1
    is_tally = member.key in _COUNTED and last.key in _COUNTED
    return clause.has("limit") or clause.has("negation") or not (link == "and" or is_tally)
