"""The reply written by rule: what the turn changed, what it left, and the answers that the state can give."""

from collections.abc import Iterator, Sequence

from slot_service import conflicts, facts
from slot_service.money import receipts
from slot_service.money.book import number
from slot_service.reply import questions, summary
from slot_service.turn import Turn
from tripgraph import keys, wording
from tripgraph.money import format_money
from tripgraph.v1 import ledger_pb2, signal_pb2, state_pb2
from tripgraph.v1.facts_pb2 import Place
from tripgraph.v1.slot_service_pb2 import Rewind
from tripgraph.v1.state_pb2 import Change, Question, TripState

_MOST_BOOKINGS = 8
_MOST_PHRASES = 24
_BALANCE_KEYS = (keys.SPENT, keys.PENDING, keys.REMAINING)
_CONFLICT = keys.conflict("")


def of_turn(turn: Turn, changes: Sequence[Change], question: Question | None) -> list[str]:
    """The sentences for what a turn's signals did."""
    sentences = []
    if phrases := _phrases(turn, turn.before, changes):
        sentences.append(turn.say(f"Got it: {phrases}.", f"好的：{phrases}。"))
    sentences += turn.bookings[:_MOST_BOOKINGS]
    if (more := len(turn.bookings) - _MOST_BOOKINGS) > 0:
        sentences.append(turn.say(f"And {more} more.", f"另有{more}笔。"))
    topics = {inquiry.topic for inquiry in turn.inquiries}
    if signal_pb2.INQUIRY_TOPIC_MONEY in topics:
        sentences += _money_answer(turn)
    else:
        sentences += _balance(turn, changes)
    sentences += _conflict_news(turn, changes, question)
    sentences += dict.fromkeys(turn.remarks)
    sentences += dict.fromkeys(unclear.text for unclear, asks in turn.unclear if asks is None or asks is not question)
    proposed = question is not None and question.kind == state_pb2.QUESTION_KIND_PROPOSAL
    if signal_pb2.INQUIRY_TOPIC_ROUTE in topics and not proposed:
        sentences.append(_route_answer(turn))
    if signal_pb2.INQUIRY_TOPIC_SUMMARY in topics:
        sentences.append(summary.summary(turn.state))
    return sentences


def of_rewind(turn: Turn, left: TripState, rewind: Rewind, changes: Sequence[Change]) -> list[str]:
    """The sentences for an undo or redo that led from the state `left` to the turn's."""
    steps = max(rewind.steps, 1)
    english, chinese = ("Redone", "已重做") if rewind.redo else ("Undone", "已撤销")
    if steps > 1:
        english, chinese = f"{english}, {steps} steps", f"{chinese}{steps}步"
    spending = [entry for entry in rewind.entries if entry.kind >= ledger_pb2.ENTRY_KIND_EXPENSE_COMMIT]
    if 0 < len(spending) <= _MOST_BOOKINGS:
        names = wording.listed([receipts.name(turn, entry) for entry in spending], turn.language)
        english, chinese = f"{english} ({names})", f"{chinese}（{names}）"
    phrases = _phrases(turn, left, changes)
    opening = (
        turn.say(f"{english}: {phrases}.", f"{chinese}：{phrases}。")
        if phrases
        else turn.say(f"{english}.", f"{chinese}。")
    )
    return [opening, *_balance(turn, changes)]


def of_idle_turn(turn: Turn, question: Question | None, *, had_signals: bool) -> str:
    """What to say when nothing changed and there is nothing to answer."""
    if questions.ANSWERED in turn.said:
        return turn.say("All right, I've left it as it is.", "好的，保持不变。")
    if turn.unclear or (question and question.kind == state_pb2.QUESTION_KIND_PROPOSAL):
        return ""
    if not facts.of_trip(turn.state, turn.policy.atlas):
        return turn.say("Tell me about your trip, and I'll keep track of it.", "说说你的旅行打算，我来帮你记着。")
    if had_signals or question:
        return turn.say("That changes nothing in the trip.", "行程没有变化。")
    return turn.say(
        "That changes nothing in the trip. You can change the plan, log spending, or ask for an itinerary.",
        "行程没有变化。你可以改目的地、日期或预算，记一笔花销，或者让我排行程。",
    )


def outcome(turn: Turn, changes: Sequence[Change]) -> str:
    """What a turn did, in a phrase that can stand as a choice."""
    booked = [sentence[0].lower() + sentence[1:-1] for sentence in turn.bookings]
    return turn.say(", ", "，").join(filter(None, [_phrases(turn, turn.before, changes), *booked]))


def _phrases(turn: Turn, before: TripState, changes: Sequence[Change]) -> str:
    if not changes:
        return ""
    state, language = turn.state, turn.language
    phrases, told = _route_phrases(turn, before)
    liked = {keys.preference(wish) for wish in state.preferences if not wish.avoid}
    likes = [change for change in changes if change.key in liked and change.kind == state_pb2.CHANGE_KIND_ADDED]
    told |= {change.key for change in likes}
    aside = {*map(keys.venue, state.memory.set_aside_venues), *map(keys.key_day, state.memory.set_aside_key_days)}
    for change in changes:
        if change.key in aside and change.kind == state_pb2.CHANGE_KIND_REMOVED:
            phrases.append(turn.say(f"set aside {change.before}", f"{change.before}先搁置"))
        elif change.key not in told and not change.key.startswith((_CONFLICT, *_BALANCE_KEYS)):
            phrases.append(change.text)
    if likes:
        phrases.append(facts.liking(wording.listed([change.after for change in likes], language), language))
    if (more := len(phrases) - _MOST_PHRASES) > 0:
        phrases[_MOST_PHRASES:] = [turn.say(f"and {more} more", f"另有{more}项")]
    return turn.say("; " if any(", " in phrase for phrase in phrases) else ", ", "，").join(phrases)


def _route_phrases(turn: Turn, before: TripState) -> tuple[list[str], set[str]]:
    """Places that came and went, told together, and the keys that need no further word."""
    state, language = turn.state, turn.language
    now, earlier = {place.id: place for place in state.destinations}, {place.id: place for place in before.destinations}
    new = [place for id, place in now.items() if id not in earlier]
    gone = [place for id, place in earlier.items() if id not in now]
    told = {key(place.id) for place in (*new, *gone) for key in (keys.destination, keys.stay)}
    # A city that holds the whole trip has no days of its own to speak of.
    told |= {keys.stay(id) for id, place in now.items() if len(now) == 1 and place.days == state.days != before.days}
    told |= {
        keys.stay(id)
        for id, place in earlier.items()
        if len(earlier) == 1 and place.days_inherited and id in now and not now[id].days
    }
    if before.scope.id in now or (new and not state.scope.id):
        told.add(keys.SCOPE)
    coming = wording.listed([_newcomer(turn, place, len(now) > 1) for place in new], language)
    going = wording.listed([place.name for place in gone if place.id != state.scope.id], language)
    if coming and going:
        phrase = turn.say(f"going to {coming} instead of {going}", f"{going}换成{coming}")
    elif going:
        phrase = turn.say(f"dropped {going}", f"{going}不去了")
    elif len(now) > len(new):
        phrase = coming and turn.say(f"added {coming}", f"加上{coming}")
    else:
        phrase = coming and turn.say(f"going to {coming}", f"去{coming}")
    return [phrase] if phrase else [], told


def _newcomer(turn: Turn, place: Place, one_of_several: bool) -> str:
    name = facts.clear_name(turn.policy.atlas, place)
    if one_of_several or place.days != turn.state.days:
        name = summary.with_days(name, place, turn.language)
    return (
        name + turn.say(" (not in my atlas, so kept as typed)", "（地名库里没有，按原样记下）")
        if place.unverified
        else name
    )


def _balance(turn: Turn, changes: Sequence[Change]) -> Iterator[str]:
    budget, changed = turn.state.budget, {change.key for change in changes}
    if (
        keys.SPENT in changed
        or (keys.PENDING in changed and (budget.total or budget.categories))
        or (keys.REMAINING in changed and budget.categories)
    ):
        text = summary.balance(budget, turn.language)
        yield turn.say(f"That makes {text}.", f"目前{text}。")


def _money_answer(turn: Turn) -> Iterator[str]:
    budget, language = turn.state.budget, turn.language

    def shown(amount: str) -> str:
        return format_money(amount, budget.currency, language)

    balance = summary.balance(budget, language)
    if budget.total:
        yield turn.say(f"The budget is {shown(budget.total)}: {balance}.", f"预算{shown(budget.total)}，{balance}。")
    else:
        yield turn.say(f"So far: {balance}, with no total budget set.", f"目前{balance}，还没有定总预算。")
    spent = [
        (wording.category(each.category, language), shown(each.spent))
        for each in budget.categories
        if number(each.spent)
    ]
    if spent:
        listed = wording.listed([turn.say(f"{name} {amount}", name + amount) for name, amount in spent], language)
        yield turn.say(f"By category: {listed}.", f"其中{listed}。")
    if held := wording.listed([receipts.name(turn, entry) for entry in budget.pending_entries], language):
        yield turn.say(f"Still to pay: {held}.", f"还没付的有：{held}。")


def _route_answer(turn: Turn) -> str:
    state = turn.state
    if not (state.destinations and state.days):
        return turn.say(
            "I can suggest a route once I know where you're going and for how long.",
            "知道去哪里、玩几天之后，我就能建议路线。",
        )
    route = " → ".join(summary.with_days(place.name, place, turn.language) for place in state.destinations)
    return turn.say(f"The route stands at {route}.", f"现在的路线是：{route}。")


def _conflict_news(turn: Turn, changes: Sequence[Change], question: Question | None) -> Iterator[str]:
    ended = [change.key for change in changes if change.key.startswith(_CONFLICT) and not change.after]
    dismissed = {
        keys.conflict(each.id)
        for each in turn.state.resolved_conflicts
        if each.fingerprint and conflicts.decided(each.id) in turn.said
    }
    if dismissed:
        yield turn.say("I'll leave that conflict be unless things change.", "这个冲突先不管了，情况有变再提醒你。")
    elif ended:
        yield turn.say("That settles the conflict.", "之前的冲突解决了。")
    for change in changes:
        is_asked = question is not None and question.key == change.key
        if change.key.startswith(_CONFLICT) and change.kind == state_pb2.CHANGE_KIND_ADDED and not is_asked:
            yield change.after
