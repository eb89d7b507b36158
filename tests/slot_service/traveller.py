"""A trip that is taken through turns as the gateway would take it, and short ways to write signals."""

from slot_service.advance import advance
from slot_service.turn import Policy
from tripgraph import atlas, ledger
from tripgraph.v1 import facts_pb2, ledger_pb2
from tripgraph.v1.signal_pb2 import Signal
from tripgraph.v1.slot_service_pb2 import AdvanceRequest, Rewind
from tripgraph.v1.state_pb2 import TripState

TODAY = "2026-03-02"


class Trip:
    def __init__(self, *first_turn, language="en", **policy):
        self.policy = Policy(atlas.load(), **policy)
        self.language, self.state, self.turn = language, TripState(), 0
        self.rows, self.past, self.future, self.lookups = [], [], [], 0
        self.say()
        if first_turn:
            self.say(*first_turn)

    def say(self, *signals, source=facts_pb2.SOURCE_RULE, rewind=None):
        request = AdvanceRequest(
            state=self.state, signals=signals, turn=self.turn, today=TODAY, language_code=self.language, rewind=rewind
        )
        for signal in request.signals:
            signal.evidence.source = source
        response = advance(request, self.policy)
        if response.wants_older_entries:
            self.lookups += 1
            request.older_entries.extend(row for row in self.ledger() if row.standing == ledger_pb2.STANDING_CURRENT)
            request.has_older_entries = True
            response = advance(request, self.policy)
        if response.advanced:
            self.past.append((self.state, list(response.entries)))
            self.future.clear()
        self.last, self.state, self.turn = response, response.state, self.turn + 1
        self.rows += response.entries
        return self

    def edit(self, *signals):
        return self.say(*signals, source=facts_pb2.SOURCE_EDIT)

    def undo(self):
        return self._rewind(self.past, self.future, redo=False)

    def redo(self):
        return self._rewind(self.future, self.past, redo=True)

    def _rewind(self, behind, ahead, redo):
        target = None
        if behind:
            state, entries = behind.pop()
            ahead.append((self.state, entries))
            target = Rewind(state=state, entries=entries, redo=redo, steps=1)
        return self.say(Signal(rewind={"redo": redo}), rewind=target)

    def ledger(self):
        rows = [ledger_pb2.LedgerEntry.FromString(row.SerializeToString()) for row in self.rows]
        ledger.mark_standing(rows)
        return rows

    @property
    def standings(self):
        return [ledger_pb2.Standing.Name(row.standing).removeprefix("STANDING_").lower() for row in self.ledger()]

    @property
    def places(self):
        return [place.name for place in self.state.destinations]

    @property
    def stays(self):
        return {place.name: place.days or None for place in self.state.destinations}

    @property
    def dates(self):
        return self.state.start_date, self.state.end_date

    @property
    def budget(self):
        return self.state.budget

    @property
    def conflicts(self):
        return [conflict.id for conflict in self.state.conflicts]

    @property
    def question(self):
        return self.last.next_question

    @property
    def reply(self):
        return f"{self.last.statement} {self.question.text}".strip()


def _places(places):
    return [{"said": each} if isinstance(each, str) else {"said": each[0], "days": each[1]} for each in places]


def go(*places, how="visit", instead_of=()):
    """A place is a name, or a name and its days."""
    operation = f"DESTINATION_OPERATION_{how.upper()}"
    return Signal(destination={"operation": operation, "places": _places(places), "replaced": _places(instead_of)})


def leave_from(place):
    return Signal(origin={"place": {"said": place}})


def days(count, how="set", at=None):
    place = {"said": at} if at else None
    return Signal(duration={"operation": f"DURATION_OPERATION_{how.upper()}", "days": count, "place": place})


def dates(start="", end="", **more):
    return Signal(dates={"start_date": start, "end_date": end, **more})


def party(people):
    return Signal(party={"people": people})


def joined(people):
    return Signal(party={"joined": people})


def _money(text):
    amount, _, currency = str(text).partition(" ")
    return {"amount": amount, "currency": currency} if amount else None


def _pers(per):
    return [f"PER_{unit.upper()}" for unit in per.split()]


def budget(amount="", how="set", per="", **more):
    """An amount is a number, or a text such as "300 EUR"."""
    operation = f"BUDGET_OPERATION_{how.upper()}"
    return Signal(budget={"operation": operation, "amount": _money(amount), "per": _pers(per), **more})


def expense(how, amount="", label="", category="unspecified", per="", **more):
    command = {"operation": f"EXPENSE_OPERATION_{how.upper()}", "category": f"CATEGORY_{category.upper()}"}
    return Signal(expense={**command, "amount": _money(amount), "label": label, "per": _pers(per), **more})


def rate(one, value, other):
    return Signal(rate={"from_currency": one, "value": str(value), "to_currency": other})


def limit(kind, topic, remove=False, **more):
    constraint = {"kind": f"CONSTRAINT_KIND_{kind.upper()}", "topic": topic, **more}
    return Signal(constraint={"constraint": constraint, "remove": remove})


def wish(topic, kind="activity", **more):
    return Signal(preference={"preference": {"kind": f"PREFERENCE_KIND_{kind.upper()}", "topic": topic, **more}})


def venue(name):
    return Signal(venue={"venue": {"name": name}})


def key_day(topic, **more):
    return Signal(key_day={"key_day": {"topic": topic, **more}})


def answer(choice="yes", **more):
    return Signal(answer={"choice_id": choice, **more})


def resolve(conflict, choice=""):
    return Signal(conflict={"conflict_id": conflict, "choice_id": choice})


def mark(key, **marks):
    return Signal(mark={"key": key, **marks})


def ask(topic):
    return Signal(inquiry={"topic": f"INQUIRY_TOPIC_{topic.upper()}"})
