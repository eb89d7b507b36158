"""A list of people, such as "me, my husband and our two boys" or 两大一小, and how many it comes to."""

from dataclasses import dataclass, field

from signal_service.message import Clause
from signal_service.rules.party.who.members import Member

# Keys of the vocabulary's [listing] table.
ESCORTING = ("with", "bring", "each")
LINKS = (*ESCORTING, "and")
# These bring a list in, and join none.
LEADS = ("for", "hosts")
_PLAIN = ("people", "tally")


@dataclass(slots=True, eq=False)
class Roll:
    """`links` holds what stands before each member: a key of [listing], a comma, or nothing."""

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
        return self.lead in ESCORTING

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
        is_group = self.has("counted", "role") or len(generations) > 1 or generations == {"elder"}
        return self.opens_with_figure and is_group and self.size() != 1

    @property
    def others(self) -> list[Member]:
        return [member for member in self.members if not (member.is_speaker or member.is_whole)]

    @property
    def subjects(self) -> list[Member]:
        """Its people, less the children whom they only have: "Tom and Sue have a baby", 小王两个孩子都病了."""
        for at, member in enumerate(self.members[1:], 1):
            if not self.links[at] and member.generation == "young" and self.members[at - 1].generation != "young":
                return self.members[:at]
        return self.members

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
        if not member.is_whole or link not in LINKS:
            return member.is_whole
        return (self.members[0].is_speaker or (self.has_speaker and member.key == "ours")) and (
            member.key != "people" or (link == "with" and self.is_english)
        )

    def size(self, unnamed: int = 0) -> int:
        """How many it comes to with so many who are not named, or 0 where the number of some is unknown."""
        people, is_known = unnamed, True
        for member, link in zip(self.members, self.links, strict=True):
            if self._retells(member, link):
                counts_only_some = is_known and member.key in _PLAIN and member.size <= people - unnamed
                people, is_known = people if counts_only_some else member.size, True
            elif member.key == "household" and member.size == people + 1 > 2 and not self.members[0].is_whole:
                people = member.size  # 我和爸妈还有奶奶一家四口 are one household.
            else:
                people += member.size * (people if link == "each" else 1)
                is_known &= member.size > 0
        return people if is_known else 0
