"""Joins the people that a message names into lists."""

from dataclasses import replace

from signal_service.message import Message
from signal_service.rules.party.who.descriptions import with_descriptions
from signal_service.rules.party.who.members import NAME, Member, find_members
from signal_service.rules.party.who.names import with_names
from signal_service.rules.party.who.rolls import ESCORTING, LEADS, LINKS, Roll
from signal_service.text.tokens import EDGE

_LONGEST_LINK = 9
_LONGEST_ROLL = 24
_COMMA = ","
_COUNTED = ("dependants", "counted", "adults")


def find_rolls(message: Message) -> list[Roll]:
    rolls: list[Roll] = []
    for member in with_names(message, with_descriptions(message, find_members(message))):
        last = rolls[-1] if rolls else None
        if last and member.key == "alone" and last.end == member.start and "bring" in last.links:
            continue  # Taking the boys by myself.
        link = _link(message, last.end, member.start) if last else None
        if last and _is_named_after(message, last, member):
            last.members[-1] = replace(member, start=last.members[-1].start)
            continue
        if last and _is_apposition(message, last, member, link):
            last.members[-1] = replace(last.members[-1], end=member.end)
            continue
        if not (last and link is not None and _continues(message, last, member, link)):
            is_english = not any(token.is_chinese for token in message.tokens[member.end - 1 : member.end + 1])
            rolls.append(Roll(message.clause_at(member.start), is_english, _is_figured(message, member)))
            link = _lead(message, member)
        if member.is_pronoun and any(each.generation == "young" for each in rolls[-1].members):
            continue
        rolls[-1].members.append(_referred(message, member, rolls) if member.is_pronoun else member)
        rolls[-1].links.append(link or "")
    for roll in rolls:
        is_more = roll.clause.has("party_clause", "helping") or roll.clause.has("adding")
        is_joining = is_more and "joins" in message.roles("party", roll.end)
        if not (roll.lead or roll.is_ours or is_joining) and message.roles("escorting", roll.end):
            roll.links[0] = "with"  # 老公陪着
    return rolls


def _is_figured(message: Message, member: Member) -> bool:
    """As "two friends" and 老人2名 are, and "my two friends" is not."""
    first, (before_last, last) = message.tokens[member.start], message.tokens[member.end - 2 : member.end]
    return first.number is not None or (last.is_chinese and member.key in _COUNTED and before_last.number is not None)


def _lead(message: Message, member: Member) -> str:
    """The word that brings a list in, even where a clause was cut off between the two."""
    before = message.tokens[member.start - 1]
    at = member.start - 1 - (before.word == _COMMA and before.start == before.end)
    keys = set() if message.tokens[at].kinds == EDGE else message.roles("listing", at)
    return next((key for key in (*LINKS, *LEADS) if key in keys), "")


def _referred(message: Message, pronoun: Member, rolls: list[Roll]) -> Member:
    """A pronoun stands for who was last named apart from the speaker: 宝宝一岁了，我和老公想带她去."""
    named = [roll for roll in sorted(rolls[-5:-1], key=lambda roll: not roll.has_speaker) if roll.others]
    if message.tokens[pronoun.start - 1].word in ("let", "lets"):
        named = [roll for roll in named if roll.clause is not rolls[-1].clause]  # His mum won't let him go.
    subjects = {roll.clause for roll in named if not roll.lead and not roll.has_speaker}
    named = [roll for roll in named if not (roll.lead in ("with", "hosts") and roll.clause in subjects)]
    earlier = [_antecedent(roll, pronoun) for roll in named]
    earlier = [member for member in earlier if member.generation not in ("pronoun", "them")]
    if earlier and (pronoun.key == "pronoun") == (earlier[-1].size == 1):
        return replace(pronoun, size=earlier[-1].size, generation=earlier[-1].generation)
    return replace(pronoun, generation=pronoun.key)


def _antecedent(roll: Roll, pronoun: Member) -> Member:
    """Without the speaker, "they" are a whole list, and "him" is the son of "my son will be with his mum"."""
    if roll.has_speaker or roll.has_figure:
        return roll.others[-1]
    if pronoun.key == "them":
        sizes = [member.size for member in roll.subjects]
        return replace(roll.subjects[-1], size=sum(sizes) if all(sizes) else 0)
    return roll.members[0] if roll.is_english and roll.links[1:] == ["with"] else roll.others[-1]


def _link(message: Message, start: int, end: int) -> str | None:
    """What joins two members, or None where other words part them."""
    if end - start > _LONGEST_LINK or message.clause_at(start - 1).sentence != message.clause_at(end).sentence:
        return None
    link = ""
    for at in range(start, end):
        if keys := message.roles("listing", at) - set(LEADS):
            link = next((key for key in LINKS if key in keys), link)
        elif message.tokens[at].word in ",«»":
            is_typed = message.tokens[at].end > message.tokens[at].start
            link = _COMMA if is_typed and link in ESCORTING else link or _COMMA
        elif "age" not in message.roles("no_count", at) and not _is_bracketed(message, at):
            return None
    return link


def _is_bracketed(message: Message, at: int) -> bool:
    return message.clause_at(at).closer == "»"


def _is_named_after(message: Message, roll: Roll, member: Member) -> bool:
    """Whether the names of an uncounted group begin here: "my friends Anna and Tom"."""
    group = roll.members[-1]
    is_next = member.start == group.end + (message.tokens[group.end].word == _COMMA and group.generation == "young")
    is_name = member.key == "one" and not member.generation and is_next
    return is_name and group.key == "several" and "and" in message.roles("listing", member.end)


def _is_apposition(message: Message, roll: Roll, member: Member, link: str | None) -> bool:
    """As the name is in "my friend Sam", 同事小刘 and "her carer, Joyce, will come"."""
    before = roll.members[-1]
    if link == _COMMA:
        if (before.key, before.size, before.generation, member.key) == ("counted", 1, "", "one"):
            return _is_an_insertion(message, member)  # One more traveller, his brother.
        is_name = member.key in ("one", NAME) and not member.generation
        return is_name and len(roll.members) == 1 and before.key == "one" and _is_an_insertion(message, member)
    if member.key == "friend" and before.key == "counted" and before.end == member.start:
        return True  # 三名家长志愿者
    is_single = before.key == "one" and member.key in ("one", NAME) and before.end == member.start
    is_titled = before.key == "friend" and member.key == "one" and before.end == member.start
    is_named = is_single and not (member.generation or message.tokens[member.start].is_chinese)
    return is_named or (is_titled and member.generation in ("", "peer"))


def _is_an_insertion(message: Message, member: Member) -> bool:
    """Whether commas set a member off, with no more of a list after it."""
    clause = message.clause_at(member.start)
    after = message.beside(clause, 1)
    is_set_off = (clause.start, clause.end) == (member.start, member.end)
    return is_set_off and not (after and (after.has("listing", "and") or after.has("member")))


def _continues(message: Message, roll: Roll, member: Member, link: str) -> bool:
    if len(roll.members) >= _LONGEST_ROLL or (member.is_speaker and (roll.has_speaker or roll.has("alone"))):
        return False
    if member.key == "aged" and any(each.generation == "young" for each in roll.members):
        return False
    if member.is_speaker and message.tokens[member.end].word == "am" and roll.start > roll.clause.start + 1:
        return False  # She has had twins and I am going over.
    if link in LINKS:
        return member.key == "couple" or _is_added(message, roll, member, link)
    is_new = not member.is_whole and _opens_a_statement(message, roll, member, link)
    return _is_set_beside(message, roll, member, link) and not is_new


def _is_added(message: Message, roll: Roll, member: Member, link: str) -> bool:
    """After a word such as "and" or "with". In "a family of four with two kids", the kids are among the four."""
    last = roll.members[-1]
    if last.is_whole and last.size > 2 and link in ESCORTING and member.generation == "young":
        return False
    if last.is_whole and link == "with" and (member.key == NAME or (member.is_pronoun and last.size > 2)):
        return False  # "Six of us with Femi", 全家七口陪她.
    if last.is_whole and last.size > 2 and link == "with" and roll.is_english and member.start > roll.clause.end:
        return False  # We are six, with the grandparents.
    is_about_them = roll.is_english or (link in ESCORTING and last.generation == "young")
    if member.is_pronoun and is_about_them and not roll.is_ours:
        return False
    if message.clause_at(last.start) is message.clause_at(member.start):
        return True
    if link in ESCORTING:
        return len(roll.members) > 1 or bool(roll.lead) or roll.has_figure or roll.clause.has("party", "joins", "in")
    return not _opens_a_statement(message, roll, member, link)


def _is_set_beside(message: Message, roll: Roll, member: Member, link: str) -> bool:
    """With a comma or nothing between: 两大一小 is one list, and "four of us, two adults" is two."""
    last = roll.members[-1]
    is_second = len(roll.members) == 1
    if member.key in ("household", "outcome"):
        return member.key == "household"
    if last.key == "couple" and member.key in _COUNTED and member.generation in ("elder", "young"):
        return True  # 夫妻二人，两位老人
    if last.is_whole or member.is_pronoun or _breaks_down(last, member) or (link == _COMMA and not member.size):
        return False
    if link == _COMMA and is_second and not roll.lead and (last.is_guess or last.key in ("several", "aged")):
        return False
    if member.is_speaker and (member.start > last.end + 1 or (roll.is_escorted and link == _COMMA)):
        return False  # 我妈六十大寿，我和我姐陪她去 begins anew.
    is_listed = message.tokens[member.end].kinds or message.roles("listing", member.end) & set(LINKS)
    if member.is_speaker and not (link or is_listed):
        return False  # With a baby I can't.
    if member.is_whole:
        return (not is_second and member.size > 1) or (link != _COMMA and not last.is_speaker)
    is_predicate = last.is_speaker and is_second and not link and (last.end < member.start or not roll.is_english)
    is_breakdown = member.key == "adults" and (roll.has_speaker or last.key not in _COUNTED)
    is_breakdown |= member.key == "counted" and roll.has_speaker and not link and member.size == roll.size() > 1
    return not (is_predicate or is_breakdown)


def _breaks_down(group: Member, member: Member) -> bool:
    """As in "two kids, a boy and a girl"."""
    is_alike = group.generation == member.generation != ""
    is_one_of_them = group.key in _COUNTED and member.key == "one" and group.size > 1
    is_same_partner = member.generation == "partner" and member.key == group.key
    return is_alike and (member.is_guess or is_one_of_them or is_same_partner)


def _opens_a_statement(message: Message, roll: Roll, member: Member, link: str) -> bool:
    """Whether a member after a comma is the subject of something new: 就我和老公，孩子要上学."""
    clause, last = message.clause_at(member.start), roll.members[-1]
    if clause is message.clause_at(last.start):
        return False
    says_more = message.loose_words(clause, "member", "listing", "no_count") > (member.key == NAME)
    if any(hit.start == member.end for hit in clause.of("listing", *LINKS)):
        return False
    if link == "and" and _is_second_subject(message, roll, member):
        return True
    nouns = {message.tokens[each.end - 1].word for each in roll.others if each.generation == member.generation}
    is_named_again = link == _COMMA and member.key == "one" and message.tokens[member.end - 1].word in nouns
    if member.is_pronoun or member.key == "aged" or is_named_again:
        return True
    if not says_more:
        return False
    if member.is_speaker:
        return link != "and" or roll.has_figure or roll.start > roll.clause.start + 1
    is_tally = member.key in _COUNTED and last.key in _COUNTED
    is_subject = clause.has("limit") or clause.has("negation")
    return is_subject or not (link == "and" or is_tally)


def _is_second_subject(message: Message, roll: Roll, member: Member) -> bool:
    """Whether a member has a verb of its own, after a list that had one: "we are four, and the youngest is six"."""
    clause = message.clause_at(member.start)
    has_verb = any(hit.start == member.end for hit in clause.of("predicate"))
    return has_verb and roll.clause.has("predicate") and not clause.has("party_clause", "travelling")
