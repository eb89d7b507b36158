"""The reply written by rule: what the turn changed, what it left, and the answers that the state can give."""

from collections.abc import Iterator, Sequence

from slot_service import conflicts, facts
from slot_service.money import receipts
from slot_service.money.book import number
from slot_service.reply import questions, summary
from slot_service.reply.phrases import BALANCE_KEYS, CONFLICT_PREFIX, of_changes
from slot_service.turn import Turn
from tripgraph import keys, wording
from tripgraph.money import format_money
from tripgraph.v1 import ledger_pb2, signal_pb2, state_pb2
from tripgraph.v1.slot_service_pb2 import Rewind
from tripgraph.v1.state_pb2 import Change, Question, TripState

_MOST_BOOKINGS = 8
_COURTESIES = {
    signal_pb2.INQUIRY_TOPIC_THANKS: ("You're welcome!", "不客气！"),
    signal_pb2.INQUIRY_TOPIC_GREETING: (
        "Hello! Tell me your plans, and I'll keep track.",
        "你好！说说你的打算，我来帮你记着。",
    ),
    signal_pb2.INQUIRY_TOPIC_HELP: (
        "I keep track of your trip: where, when, who, the budget and what you spend. Change any of it in your own "
        'words, ask what is left or for an itinerary, or say "undo".',
        "我帮你记着这趟旅行：去哪、哪天、几个人、预算和花销。想改直接说，也可以问还剩多少钱、让我排行程，或者说“撤销”。",
    ),
}


def of_turn(turn: Turn, changes: Sequence[Change], question: Question | None) -> list[str]:
    """The sentences for what a turn's signals did."""
    sentences = []
    if phrases := of_changes(turn, turn.before, changes):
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
    sentences += (turn.say(*reply) for topic, reply in _COURTESIES.items() if topic in topics)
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
    if not facts.of_trip(turn.state, turn.policy.atlas):
        return [turn.say(f"{english}. The trip is empty again.", f"{chinese}。行程又回到空白了。")]
    phrases = of_changes(turn, left, changes)
    opening = (
        turn.say(f"{english}. Now: {phrases}.", f"{chinese}。现在：{phrases}。")
        if phrases
        else turn.say(f"{english}.", f"{chinese}。")
    )
    return [opening, *_balance(turn, changes, rewound=True)]


def of_idle_turn(turn: Turn, question: Question | None, *, had_signals: bool) -> str:
    """What to say when nothing changed and there is nothing to answer."""
    if questions.ANSWERED in turn.said:
        return turn.say("All right, I've left it as it is.", "好的，保持不变。")
    if turn.unclear or (question and question.kind == state_pb2.QUESTION_KIND_PROPOSAL):
        return ""
    if not facts.of_trip(turn.state, turn.policy.atlas):
        return turn.say("Tell me about your trip, and I'll keep track of it.", "说说你的旅行打算，我来帮你记着。")
    if had_signals:
        return turn.say("All right, that changes nothing in the trip.", "好的，行程没有变化。")
    left = turn.say("All right, I've left the trip as it is.", "好的，行程先不动。")
    offer = turn.say(
        " If you meant a change or an expense, put it another way.", "要是想改什么或记一笔账，换个说法告诉我。"
    )
    return left if question else left + offer


def outcome(turn: Turn, changes: Sequence[Change]) -> str:
    """What a turn did, in a phrase that can stand as a choice."""
    booked = [sentence[0].lower() + sentence[1:-1] for sentence in turn.bookings]
    return turn.say(", ", "，").join(filter(None, [of_changes(turn, turn.before, changes), *booked]))


def _balance(turn: Turn, changes: Sequence[Change], *, rewound: bool = False) -> Iterator[str]:
    budget, changed = turn.state.budget, {change.key: change.kind for change in changes}
    if changed.get(keys.conflict("over_budget")) == state_pb2.CHANGE_KIND_ADDED and not rewound:
        return  # The conflict gives the figures.
    has_figures = budget.categories or (budget.total and keys.PENDING in changed)
    if keys.SPENT in changed or (has_figures and not changed.keys().isdisjoint(BALANCE_KEYS)):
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
    ended = [change.key for change in changes if change.key.startswith(CONFLICT_PREFIX) and not change.after]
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
        if change.key.startswith(CONFLICT_PREFIX) and change.kind == state_pb2.CHANGE_KIND_ADDED and not is_asked:
            yield change.after
