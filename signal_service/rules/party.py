"""How many travel: a stated count, a list of who comes, and people who join or drop out."""

from dataclasses import dataclass

from signal_service.mentions.lengths import Length
from signal_service.message import Clause, Message
from signal_service.reading import CUED, IMPLIED, Reading
from signal_service.text.phrases import Hit
from tripgraph.v1.signal_pb2 import PartyCommand

_LARGEST_PARTY = 500
# The keys of the vocabulary's [member] table that stand for a known number of people.
_SIZES = {"speaker": 1, "one": 1, "child": 1, "two": 2, "couple": 2}
# Members that count the speaker among them, unless somebody is said to bring them along.
_WHOLE = frozenset({"people", "adults", "couple", "couples"})


@dataclass(frozen=True, slots=True)
class Count:
    start: int
    end: int
    people: int
    rule: str
    # True when the words can only be about the speaker's own party.
    ours: bool


def read_party(reading: Reading) -> None:
    message = reading.message
    if not (message.of("party") or message.of("member") or "people" in reading.asked):
        return
    clauses = {clause.index for clause in message.clauses if _is_about_party(reading, clause)}
    changes = _changes(message, clauses, reading.state.HasField("people"))
    changing = {message.clause_at(change.start).index for change in changes}
    counts = [count for count in _counts(reading, clauses, changing) if _is_the_party(reading, count, bool(changes))]
    stated = [count for count in counts if count.rule == "stated"]
    if counts and (not changes or not reading.state.HasField("people") or counts[-1].start > changes[0].start):
        count = max(stated[-1:] + [count for count in counts if count.rule != "stated"], key=_completeness)
        reading.claimed.update(range(count.start, count.end))
        confidence = CUED if count.ours else IMPLIED
        reading.emit(
            f"party: {count.rule}", count.start, count.end, confidence, party=PartyCommand(people=count.people)
        )
        changes = [change for change in changes if change.start >= count.end]
    elif (
        changes
        and "people" in reading.asked
        and any(at < changes[0].start for at in reading.bare_figures(_LARGEST_PARTY))
    ):
        changes = []
    elif changes and not reading.state.HasField("people") and _joins_speaker(message, changes[0]):
        first = changes.pop(0)
        reading.emit("party: who comes", first.start, first.end, IMPLIED, party=PartyCommand(people=first.people + 1))
    for change in changes[:4]:
        reading.claimed.update(range(change.start, change.end))
        reading.emit(f"party: {change.rule}", change.start, change.end, party=PartyCommand(joined=change.people))
    if "people" in reading.asked and not reading.has_signal("party", "answer"):
        _read_answer(reading)


def _joins_speaker(message: Message, change: Count) -> bool:
    """With no count yet, "a colleague is coming with me" makes two."""
    return change.people > 0 and message.clause_at(change.start).has("member", "speaker")


def _completeness(count: Count) -> tuple[bool, int]:
    """Of "我们两个人" and "两大一小" in one message, the larger tells of everybody; "alone" yields to any count."""
    return count.rule != "alone", count.people


def _is_about_party(reading: Reading, clause: Clause) -> bool:
    told = reading.tells_of_trip(clause) and not clause.has("party_clause", "other_matter")
    return told and not (
        clause.index in reading.expense_clauses and (reading.places or reading.state.HasField("people"))
    )


def _counts(reading: Reading, clauses: set[int], changing: set[int]) -> list[Count]:
    message = reading.message
    counts = _lists(reading, clauses, changing)
    listed = {at for count in counts if count.rule == "stated" for at in range(count.start, count.end)}
    listed |= {
        at for hit in message.of("member", "counted", "dependants", "adults") for at in range(hit.start, hit.end)
    }
    for hit in message.of("party", "ours", "total", "tickets", "alone", "pair"):
        if listed.issuperset(range(hit.start, hit.end)) or hit.end - 1 in reading.claimed:
            continue
        people = {"alone": 1, "pair": 2}.get(hit.key) or message.number_in(hit) or 0
        is_answer = hit.key == "tickets" and people == 1 and "people" in reading.asked
        if message.clause_at(hit.start).index not in changing or is_answer:
            counts.append(
                Count(
                    hit.start,
                    hit.end,
                    people,
                    "alone" if hit.key == "alone" else "stated",
                    hit.key not in ("total", "alone"),
                )
            )
    kept = [
        count
        for count in counts
        if 0 < count.people <= _LARGEST_PARTY
        and message.clause_at(count.start).index in clauses
        and not any(0 <= count.start - hit.end <= 1 for hit in message.clause_at(count.start).of("negation"))
    ]
    return sorted(kept, key=lambda count: count.start)


def _chains(message: Message) -> list[list[Hit]]:
    """Members that are named one after another, with only commas and words such as "and" between them."""
    chains: list[list[Hit]] = []
    links = {at for hit in message.of("company") for at in range(hit.start, hit.end)}
    for hit in message.of("member"):
        previous = chains[-1][-1] if chains else None
        if previous and hit.start < previous.end:
            continue
        between = range(previous.end, hit.start) if previous else range(9)
        linked = len(between) < 6 and all(at in links or message.tokens[at].word in (",", "+") for at in between)
        if previous and linked and _continues(message, chains[-1], hit, links.isdisjoint(between)):
            chains[-1].append(hit)
        else:
            chains.append([hit])
    return chains


def _continues(message: Message, chain: list[Hit], hit: Hit, only_commas: bool) -> bool:
    """In 我和老公两个人 and "four of us, two adults", the second part retells the first."""
    clause = message.clause_at(hit.start)
    crosses = clause is not message.clause_at(chain[-1].start)
    if crosses and message.loose_words(clause, "member", "company", "party_clause") > (hit.key != "speaker"):
        return hit.key != "speaker" and (not only_commas or len(clause.of("member")) > 1)
    retells = hit.key in ("people", "speaker", "couple") or (hit.key == "adults" and chain[0].key == "speaker")
    return not only_commas or not (retells or chain[-1].key == "people")


def _size(message: Message, hit: Hit) -> int | None:
    if hit.key in _SIZES or hit.key == "several":
        return _SIZES.get(hit.key)
    return (message.number_in(hit) or 1) * (2 if hit.key == "couples" else 1)


def _lists(reading: Reading, clauses: set[int], changing: set[int]) -> list[Count]:
    """Counts "两大一小", and makes one roster of all who come with the speaker: "me, my husband and our two boys"."""
    message = reading.message
    counts, roster = [], []
    for chain in _chains(message):
        start, end = chain[0].start, chain[-1].end
        clause = message.clause_at(start)
        keys = [hit.key for hit in chain]
        if (
            clause.index not in clauses
            or (clause.index in changing and "speaker" not in keys)
            or set(keys) == {"speaker"}
        ):
            continue
        if "couple" not in keys and ("speaker" in keys or _is_brought(reading, clause, chain)):
            roster += chain
        elif keys[0] in _WHOLE or "couple" in keys or _is_roll_call(reading, clause, chain):
            people = _sum(message, chain)
            counts.append(Count(start, end, people, "stated" if len(chain) == 1 else "who comes", "couple" in keys))
            roster += chain if keys == ["couple"] and not roster else []
    if any(count.ours and count.rule == "who comes" for count in counts):
        return counts
    if any(hit.key == "speaker" for hit in roster):
        roster = [hit for hit in roster if hit.key != "couple"]
    others = list({message.said(hit.start, hit.end): hit for hit in roster if hit.key != "speaker"}.values())
    if {hit.key for hit in others} - {"child", "couple"} or len(others) > 1:
        people = _sum(message, others)
        with_speaker = people + all(hit.key != "couple" for hit in others) if people else 0
        counts.append(
            Count(roster[0].start, min(roster[-1].end, roster[0].start + 40), with_speaker, "who comes", False)
        )
    return counts


def _sum(message: Message, members: list[Hit]) -> int:
    """0 where the number of some is not known."""
    sizes = [_size(message, hit) for hit in members]
    return 0 if None in sizes else sum(size or 0 for size in sizes)


def _is_brought(reading: Reading, clause: Clause, chain: list[Hit]) -> bool:
    """ "With my parents" counts the speaker too, while "with 4 people" mostly means four in all."""
    message, first = reading.message, chain[0]
    if any(hit.end == first.start for hit in clause.of("company", "with")):
        we_unknown = clause.has("we") and not clause.has("member", "couple")
        return not (we_unknown or message.is_denied(first.start)) and (
            first.key != "people" or message.tokens[first.end - 1].is_chinese
        )
    answers = "people" in reading.asked and not message.loose_words(clause, "member", "company")
    return answers and first.key not in _WHOLE and message.tokens[first.start].number is None


def _is_roll_call(reading: Reading, clause: Clause, chain: list[Hit]) -> bool:
    """ "Three friends, Lisbon, five days" names everybody; "two kids" and "my two friends" don't."""
    message, keys = reading.message, {hit.key for hit in chain}
    if message.tokens[chain[0].start].number is None or not keys & {"counted", *_WHOLE}:
        return False
    opening = not reading.destinations and clause.sentence in reading.trip_sentences
    return len(chain) > 1 or message.loose_words(clause, "member", "place") <= (4 if opening else 1)


def _is_the_party(reading: Reading, count: Count, changed: bool) -> bool:
    """A count replaces one that stands only when it is said to: "my wife and I don't drink" does not."""
    message = reading.message
    clause = message.clause_at(count.start)
    loose = message.loose_words(clause, "member", "company", "party", "party_clause")
    if ("people" in reading.asked and reading.foreign) or clause.sentence in reading.trip_sentences or loose <= 1:
        return True
    if clause.has("party_clause", "travelling") or (changed and count.rule == "stated"):
        return True
    if not reading.state.HasField("people"):
        planning = not reading.destinations or reading.foreign or clause.has("mood", "intent", "request")
        return planning or loose <= (3 if count.ours or count.rule == "stated" else 0)
    return count.rule == "stated" and clause.has("mood", "correction", "intent", "request")


def _changes(message: Message, clauses: set[int], counted_before: bool) -> list[Count]:
    """ "Her cousin is joining, so one more" tells of one change twice."""
    changes: list[Count] = []
    counted = False
    for hit in message.of("party", "joins", "leaves", "more", "fewer"):
        clause = message.clause_at(hit.start)
        joins = hit.key in ("joins", "more")
        people = (message.number_in(hit) or 1) if hit.key in ("more", "fewer") else _who_changes(message, clause, hit)
        in_list = any(
            each.end <= hit.start and each.key in ("couple", "speaker", "adults") for each in clause.of("member")
        )
        if clause.index not in clauses or not people or (in_list and not counted_before):
            continue
        if joins and message.is_denied(hit.start):
            joins = False
        change = Count(clause.start, clause.end, people if joins else -people, "joins" if joins else "drops out", True)
        retold = changes and (changes[-1].people > 0) == joins
        if retold and (hit.key in ("more", "fewer") or changes[-1].start == clause.start):
            changes[-1] = change
        elif not (retold and (not clause.of("member") or changes[-1].people == change.people and counted)):
            changes.append(change)
        counted = hit.key in ("more", "fewer")
    return changes


def _who_changes(message: Message, clause: Clause, cue: Hit) -> int:
    before = message.beside(clause, -1)
    members = [hit for hit in clause.of("member") if hit.key != "speaker"]
    if not members and before and message.weight(range(clause.start, cue.start)) <= 1.5:
        members = [hit for hit in before.of("member") if hit.key != "speaker"]
    if clause.has("place") or any(message.tokens[at].kinds in (("place",), ("venue",)) for at in range(*cue[2:])):
        members = members if clause.subject == "companion" or clause.has("party", "joins") else []
    members = list({hit.start: hit for hit in members}.values())
    if members:
        return _sum(message, members)
    subject = [message.tokens[at] for at in range(clause.start, cue.start)]
    if counted := [token.count for token in subject if "small" in token.kinds]:
        return counted[0]
    if (
        [hit.start for hit in clause.of("member", "speaker")] == [clause.start]
        and subject[1:]
        and subject[0].is_chinese
    ):
        # 我上铺也要来: somebody of mine, whom the vocabulary has no word for.
        return int(
            message.loose_words(clause, "party", "member") in (1, 1.5) and not any(token.kinds for token in subject)
        )
    if clause.has("member", "speaker") or clause.subject == "speaker" or clause.has("item"):
        return 0
    idle = {at for table in ("glue", "filler") for hit in clause.of(table) for at in range(hit.start, hit.end)}
    names = [at for at in range(clause.start, cue.start) if at not in idle and message.tokens[at].word.isascii()]
    return (
        len(names) if len(subject) <= 4 and not any(token.kinds for token in subject) and not clause.has("wish") else 0
    )


def _read_answer(reading: Reading) -> None:
    message = reading.message
    figures = list(reading.bare_figures(_LARGEST_PARTY))
    figures = figures[1:] if reading.asked[0] == "days" and not any(message.mentions(Length)) else figures
    if figures:
        alone = [at for at in figures if not message.loose_words(message.clause_at(at))]
        at = alone[-1] if alone and "days" not in reading.asked else figures[0]
        reading.claimed.add(at)
        reading.emit("party: answer", at, at + 1, IMPLIED, party=PartyCommand(people=message.tokens[at].count))
        return
    for hit in message.of("party_answer")[:1]:
        clause = message.clause_at(hit.start)
        people = message.number_in(hit) or (2 if hit.key == "both" else 1)
        plain = reading.foreign or message.loose_words(clause, "party_answer", "glue") <= 0.5
        if plain and clause.is_statement and people <= _LARGEST_PARTY and hit.end - 1 not in reading.claimed:
            reading.emit("party: answer", hit.start, hit.end, IMPLIED, party=PartyCommand(people=people))
