"""How the speaker stands to a limit: whether it is the party's at all, and whether it is denied or over."""

from signal_service.message import Clause, Message
from signal_service.reading import Reading
from signal_service.rules.party.standing import RELATIONS, counted_of, lacks
from signal_service.text.phrases import Hit

_ENDINGS = ("lifted", "over")


def is_ours(reading: Reading, limit: Hit) -> bool:
    """Whether a limit is said of somebody on the trip, and not asked about, supposed, or only talked of."""
    message = reading.message
    clause = message.clause_at(limit.start)
    if clause.aside == "hypothetical" or clause.has("stance", "topic", "absent") or _is_bought(reading, clause):
        return False
    is_among_us = clause.has("stance", "among_us") or _is_of_an_in_law(reading, clause)
    if not is_among_us and _is_an_outsiders(reading, clause):
        return False
    if clause.aside == "hearsay" and not is_among_us:
        is_reported = any(hit.end <= limit.end for hit in clause.of("stance", "reported"))
        is_before = all(limit.end <= hit.start for hit in clause.of("mood", "hearsay")) and clause.subject == "speaker"
        is_lifted = is_over(message, limit) and not clause.has("subject", "outsider")
        return is_lifted or (clause.subject != "outsider" and (is_reported or is_before))
    if clause.question:
        is_personal = clause.has("member") or clause.has("plural")
        return clause.has("stance", "has") and (is_personal or not reading.destinations)
    if _is_asked_about(message, clause) or _is_inside_an_aside(message, clause):
        return False
    is_borne = clause.has("stance", "has", "among_us", "firm", "soft") or clause.has("plural")
    opens_with_person = any(hit.start == clause.start for hit in clause.of("member", "one", "two", "several"))
    return is_borne or opens_with_person or not clause.has("stance", "remark")


def _is_asked_about(message: Message, clause: Clause) -> bool:
    """In "my passport expires in May, is that a problem?" the speaker doesn't know of any limit."""
    after = message.clauses[clause.index + 1 : clause.index + 2]
    return clause.has("stance", "expiring") and any(each.question for each in after)


def _is_inside_an_aside(message: Message, clause: Clause) -> bool:
    """As in "my neighbour, who is diabetic, recommended it"."""
    after = message.beside(clause, 1)
    return clause.has("stance", "relative") and after is not None and after.aside in ("hearsay", "past")


def _is_of_an_in_law(reading: Reading, clause: Clause) -> bool:
    """ "Her dad" is somebody else's, unless her parents have joined."""
    is_anothers = "anothers" in reading.message.roles("person", clause.start) and not clause.has("mood", "hearsay")
    return is_anothers and any(counted_of(reading, generation) for generation in clause.keys("generation"))


def _is_an_outsiders(reading: Reading, clause: Clause) -> bool:
    """A coworker is on the trip only where the party may have one: it was given as a figure, or lists one."""
    if reading.state.people == 1 and clause.subject == "companion" and not clause.has("member", "speaker"):
        return not reading.has_signal("party")
    if reading.state.people and _opens_with_a_stranger(reading, clause):
        return not reading.has_signal("party")
    if not clause.has("subject", "outsider") or reading.has_signal("party"):
        return False
    party = reading.state.evidence.get("people")
    if party is None or reading.state.people < 2:
        return True
    noun = reading.message.tokens[clause.of("subject", "outsider")[0].end - 1].word
    return party.rule == RELATIONS and noun not in party.words


def _opens_with_a_stranger(reading: Reading, clause: Clause) -> bool:
    """A child or a parent who was not counted may come all the same, while a friend's diet is small talk."""
    is_peer = any(hit.start <= clause.start + 1 for hit in clause.of("generation", "peer"))
    return is_peer and lacks(reading, "peer") and lacks(reading, "young")


def _is_bought(reading: Reading, clause: Clause) -> bool:
    """ "Paid 40 for the wheelchair" tells of an expense, while a run-on message may tell of both."""
    return clause.index in reading.expense_clauses and not clause.has("stance", "has")


def stances_to(message: Message, start: int, end: int) -> set[str]:
    """The stances in a limit's own words, and in an afterthought such as "that's non-negotiable"."""
    clause = message.clause_at(start)
    stances = {hit.key for hit in clause.of("stance") if start <= hit.start < end}
    after = message.beside(clause, 1)
    is_afterthought = after and not after.has("limit") and message.loose_words(after, "stance", "glue") <= 1
    return stances | after.keys("stance") if after and is_afterthought else stances


def is_a_leavers(message: Message, limit: Hit, party_shrank: bool) -> bool:
    """Whether it is why somebody drops out, and so leaves with them: 小雨怀孕了，去不成了."""
    clause = message.clause_at(limit.start)
    after = message.beside(clause, 1)
    is_same_person = after is not None and all(hit.key == "pronoun" for hit in after.of("member"))
    is_brief = after is not None and message.loose_words(after, "party", "member", "glue", "lead_in") < 1
    nearby = [clause, after] if after and is_same_person and is_brief else [clause]
    cues = [hit for each in nearby for hit in each.of("party", "leaves", "out")]
    is_drop_out = any(not message.roles("limit", hit.start) for hit in cues)
    before = message.beside(clause, -1)
    is_excuse = party_shrank and before is not None and before.has("party", "leaves", "out")
    is_theirs = "anothers" in message.roles("person", clause.start) and clause.has("member", "one")
    is_theirs |= clause.keys("member") in ({"pronoun"}, {"them"})
    is_excuse &= is_theirs or not (clause.has("member") or message.loose_words(clause, "limit"))
    is_cause = party_shrank and clause.has("member", "one", "two", "counted") and not clause.has("plural")
    is_excuse |= is_cause and after is not None and after.has("party_clause", "remaining")
    is_its_bearer = is_drop_out and "article" in message.roles("person", limit.start - 1)  # The vegan has dropped out.
    is_somebodys = party_shrank or is_its_bearer or clause.has("member")
    return (is_drop_out or is_excuse) and clause.subject != "speaker" and is_somebodys


def is_denied(message: Message, limit: Hit) -> bool:
    """Denied by words outside its own: "no allergies", but not "can't walk far" or "no hikes with my bad knee"."""
    clause = message.clause_at(limit.start)
    if any(hit.end <= limit.start for hit in clause.of("stance", "needed")):
        return False
    for denial in clause.of("negation"):
        is_a_limit = any(each.start <= denial.start < each.end for each in clause.of("limit"))
        between = range(denial.end, limit.start)
        if denial.start < limit.start and not is_a_limit and all(_carries_a_not(message, at) for at in between):
            return not any(hit.start in between for hit in clause.of("stance", "because"))
    return False


def _carries_a_not(message: Message, at: int) -> bool:
    """A "not" reaches over "have any known", and stops at a verb of its own: "can't travel on Shabbat"."""
    if "or" in message.roles("link", at) or "denying" in message.roles("stance", at):
        return True
    is_small = any(message.roles(table, at) for table in ("glue", "filler", "limit", "matter", "member", "allergen"))
    return message.tokens[at].word == "、" or (is_small and "and" not in message.roles("link", at))


def _lists_after(clause: Clause, between: range) -> bool:
    return any(hit.start in between for hit in clause.of("link", "and"))


def is_over(message: Message, matter: Hit) -> bool:
    """Whether its clause, or a next one that says no more, ends a limit: "my knee is fine now"."""
    clause = message.clause_at(matter.start)
    stated = [hit for hit in clause.of("limit") if hit.start <= matter.start < hit.end]
    for ending in clause.of("stance", *_ENDINGS):
        is_own_word = any(hit.start <= ending.start and ending.end <= hit.end for hit in stated)
        if not is_own_word and not _is_denied_ending(message, ending) and _bears_on(message, ending, matter, stated):
            return not clause.has("stance", "lasting")
    after = message.beside(clause, 1)
    if not after or after.has("limit") or after.has("matter") or after.question or after.has("stance", "hoped"):
        return False
    return after.has("stance", "lifted") and message.loose_words(after, "stance", "glue", "mood") < 1


def _is_denied_ending(message: Message, ending: Hit) -> bool:
    """As in "not better yet". The 不 of 不吃辣这条取消 is the limit's own."""
    denials = [hit for hit in message.clause_at(ending.start).of("negation") if hit.end <= ending.start]
    is_its_own = any(hit.end == ending.start or not message.roles("limit", hit.start) for hit in denials)
    return is_its_own and message.is_denied(ending.start)


def _goes_on(message: Message, ending: Hit) -> bool:
    """ "The wheelchair is fine on trains" says something else than that it is over."""
    clause = message.clause_at(ending.start)
    idle = clause.covered_by("glue", "filler", "stance", "mood", "matter", "limit", "member", "food")
    rest = message.weight(at for at in range(ending.end, clause.end) if at not in idle)
    return rest >= 1 and bool(message.roles("judged", ending.end - 1))


def _judges_a_deed(message: Message, matter: Hit, ending: Hit) -> bool:
    """孕妇坐高铁没事 says that the train is fine, and with no 了 tells of no change."""
    clause = message.clause_at(ending.start)
    if matter.table != "limit" or not message.tokens[ending.start].is_chinese or clause.has("stance", "changed"):
        return False
    idle = clause.covered_by("glue", "filler", "mood", "limit", "member")
    deed = message.weight(at for at in range(matter.end, ending.start) if at not in idle)
    return deed >= 1 and bool(message.roles("judged", ending.end - 1))


def _bears_on(message: Message, ending: Hit, matter: Hit, stated: list[Hit]) -> bool:
    """ "Can't walk far anymore" states a limit, and an ending does not reach over "and"."""
    is_refusal = any(
        hit.start <= each.start < hit.end for hit in stated for each in message.clause_at(hit.start).of("negation")
    )
    if is_refusal and ending.start >= matter.end and message.roles("stance", ending.start) & {"since"}:
        return False
    if ending.start >= matter.end and (_goes_on(message, ending) or _judges_a_deed(message, matter, ending)):
        return False
    between = range(min(ending.end, matter.end), max(ending.start, matter.start))
    return not _lists_after(message.clause_at(matter.start), between) or not stated
