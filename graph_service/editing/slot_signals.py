"""The signal that sets or empties the slot behind a node."""

from tripgraph import keys
from tripgraph.errors import InvalidArgumentError
from tripgraph.tags import TAGS
from tripgraph.v1 import signal_pb2 as commands
from tripgraph.v1.facts_pb2 import Constraint, KeyDay, Place, Preference, Venue
from tripgraph.v1.graph_pb2 import Node, NodeValue
from tripgraph.v1.ledger_pb2 import Budget
from tripgraph.v1.signal_pb2 import Signal
from tripgraph.v1.state_pb2 import TripState

_STAY = keys.stay("")
_SLOT_OF_VALUE = {"days": keys.DURATION, "people": keys.PEOPLE, "money": keys.BUDGET, "dates": keys.DATES}
_WORDED = ("constraint", "preference", "key_day")


def key_for(value: NodeValue, wanted: str) -> str:
    """The key that a value's node will have. It is empty where the slot service has yet to work that out."""
    match kind := value.WhichOneof("kind"):
        case "place" if wanted == keys.ORIGIN:
            return wanted
        case "place":
            return keys.destination(value.place.id) if value.place.id else ""
        case "days" if wanted.startswith(_STAY):
            return wanted
        case "money" if wanted == keys.SPENT:
            return wanted
        case "constraint":
            return keys.constraint(value.constraint) if value.constraint.topic else ""
        case "preference":
            return keys.preference(value.preference) if value.preference.topic else ""
        case "key_day":
            return keys.key_day(value.key_day) if value.key_day.topic else ""
        case "venue":
            return keys.venue(value.venue) if value.venue.id else ""
    if kind not in _SLOT_OF_VALUE:
        raise InvalidArgumentError(f"a value of the kind {kind} fills no slot.")
    return _SLOT_OF_VALUE[kind]


def setting(key: str, value: NodeValue) -> Signal:
    """Fills a slot. A place is added to the destinations."""
    kind = value.WhichOneof("kind")
    if kind in ("days", "people") and getattr(value, kind) < 1:
        raise InvalidArgumentError(f"{kind} must be at least 1. To forget the value, remove the node.")
    match kind:
        case "place" if key == keys.ORIGIN:
            return Signal(origin=commands.OriginCommand(place=value.place))
        case "place":
            add = commands.DESTINATION_OPERATION_ADD
            return Signal(destination=commands.DestinationCommand(operation=add, places=[value.place]))
        case "days":
            return _duration(key, commands.DURATION_OPERATION_CORRECT, value.days)
        case "people":
            return Signal(party=commands.PartyCommand(people=value.people))
        case "money" if key == keys.SPENT:
            total = commands.EXPENSE_OPERATION_RUNNING_TOTAL
            return Signal(expense=commands.ExpenseCommand(operation=total, amount=value.money))
        case "money":
            return Signal(budget=commands.BudgetCommand(operation=commands.BUDGET_OPERATION_SET, amount=value.money))
        case "dates":
            if not (value.dates.start_date or value.dates.end_date):
                raise InvalidArgumentError("give a start date or an end date. To forget both, remove the node.")
            return Signal(dates=commands.DatesCommand(start_date=value.dates.start_date, end_date=value.dates.end_date))
    return _listed(value, remove=False)


def emptying(node: Node) -> Signal:
    key, value = node.key, node.value
    if key == keys.SPENT or (node.computed and not value.conflict_id):
        raise InvalidArgumentError(f"“{node.label}” is worked out from the rest of the trip, and can't be removed.")
    match value.WhichOneof("kind"):
        case "place" if key == keys.ORIGIN:
            return Signal(origin=commands.OriginCommand())
        case "place":
            remove = commands.DESTINATION_OPERATION_REMOVE
            return Signal(destination=commands.DestinationCommand(operation=remove, places=[value.place]))
        case "days":
            return _duration(key, commands.DURATION_OPERATION_CLEAR, 0)
        case "people":
            return Signal(party=commands.PartyCommand(people=0))
        case "money":
            return Signal(budget=commands.BudgetCommand(operation=commands.BUDGET_OPERATION_CLEAR))
        case "dates":
            return Signal(dates=commands.DatesCommand(clear=True))
        case "conflict_id":
            return Signal(conflict=commands.ConflictCommand(conflict_id=value.conflict_id))
    return _listed(value, remove=True)


def changing(node: Node, value: NodeValue, state: TripState) -> list[Signal]:
    """Gives a slot's node another value. One that has another key takes the old one's place."""
    kind = node.value.WhichOneof("kind")
    if value.WhichOneof("kind") != kind:
        raise InvalidArgumentError(f"the value of “{node.label}” must be given as value.{kind}.")
    if kind in ("place", "venue"):
        _let_a_new_name_decide(value, node.value)
    if kind == "place" and node.key != keys.ORIGIN:
        return [_replacing(node.value.place, value.place)]
    if kind == "money":
        return [_repricing(node.key, value, state.budget)]
    if kind == "dates":
        _leave_out_what_stays(value, node.value)
    if kind in _WORDED:
        _keep_identity(getattr(value, kind), getattr(node.value, kind))
    if (kind in _WORDED or kind == "venue") and key_for(value, node.key) != node.key:
        return [emptying(node), setting(node.key, value)]
    return [setting(node.key, value)]


def reworded(node: Node, value: NodeValue, text: str) -> NodeValue:
    """A limit, wish or key day in other words. Other values are typed, and never read from a label."""
    kind = value.WhichOneof("kind")
    if kind not in _WORDED:
        raise InvalidArgumentError(f"the label of “{node.label}” follows from its value. Send value.{kind}.")
    result = NodeValue()
    result.CopyFrom(value)
    caption = next((node.label.partition(colon)[0] + colon for colon in (": ", "：") if colon in node.label), "")
    fact = getattr(result, kind)
    fact.text = text.removeprefix(caption)
    if kind == "preference" and fact.topic in TAGS:
        # Such a wish is shown by its theme, so other words make it another wish.
        theme = next((tag for tag, names in TAGS.items() if fact.text.lower() in (tag, *names)), fact.text)
        fact.strenuous, fact.topic = fact.strenuous and theme == fact.topic, theme
    return result


def _let_a_new_name_decide(new: NodeValue, old: NodeValue) -> None:
    """A client may send a value back with another name in it, and the old id."""
    if new.HasField("venue"):
        if not (new.venue.id or new.venue.name):
            new.venue.id = old.venue.id
        if new.venue.id == old.venue.id and new.venue.name not in ("", old.venue.name):
            new.venue.CopyFrom(Venue(name=new.venue.name, refused=new.venue.refused))
    elif new.place.id == old.place.id and (name := new.place.said or new.place.name) not in ("", old.place.name):
        new.place.CopyFrom(Place(said=name))


def _repricing(key: str, value: NodeValue, budget: Budget) -> Signal:
    value.money.currency = value.money.currency or budget.currency
    signal = setting(key, value)
    if key == keys.BUDGET and not budget.HasField("total"):
        # With no total yet, the node shows the amount for each person or day.
        signal.budget.per.extend(budget.per)
    return signal


def _replacing(old: Place, new: Place) -> Signal:
    replace = commands.DESTINATION_OPERATION_REPLACE
    return Signal(destination=commands.DestinationCommand(operation=replace, places=[new], replaced=[old]))


def _leave_out_what_stays(new: NodeValue, old: NodeValue) -> None:
    """A start that passes the untouched end moves the trip, as it does in chat."""
    dates = new.dates
    if dates.end_date == old.dates.end_date and dates.start_date > dates.end_date:
        dates.end_date = ""


def _keep_identity(new: Constraint | Preference | KeyDay, old: Constraint | Preference | KeyDay) -> None:
    """A value that names no kind, topic or text keeps the old one's."""
    for name in ("kind", "topic", "text"):
        if hasattr(new, name) and not getattr(new, name):
            setattr(new, name, getattr(old, name))


def _duration(key: str, operation: commands.DurationOperation.ValueType, days: int) -> Signal:
    place = Place(id=key.removeprefix(_STAY)) if key.startswith(_STAY) else None
    return Signal(duration=commands.DurationCommand(operation=operation, days=days, place=place))


def _listed(value: NodeValue, *, remove: bool) -> Signal:
    match value.WhichOneof("kind"):
        case "constraint":
            return Signal(constraint=commands.ConstraintCommand(constraint=value.constraint, remove=remove))
        case "preference":
            return Signal(preference=commands.PreferenceCommand(preference=value.preference, remove=remove))
        case "venue":
            return Signal(venue=commands.VenueCommand(venue=value.venue, remove=remove))
        case "key_day":
            return Signal(key_day=commands.KeyDayCommand(key_day=value.key_day, remove=remove))
    raise InvalidArgumentError("this node stands for nothing in the trip.")
