import random

import pytest

from tests.support.deployment import Server
from tests.support.trips import ledger_adds_up, refused, trip_after
from tripgraph import Client

TURNS = ["5 days in Kyoto, budget $3000", "Spent $200 on flights", "Switch to Tokyo", "Set aside $500 for the hotel"]


def facts(state):
    places = [place.id for place in state.destinations]
    return places, state.days, state.people, state.budget.total, state.budget.spent, state.budget.pending


def test_any_number_of_turns_is_undone_and_redone(client):
    trip = trip_after(client, *TURNS)
    at = [facts(client.get(trip, version=version).state) for version in range(5)]
    assert facts(client.undo(trip, 3).state) == at[1]
    assert facts(client.redo(trip, 2).state) == at[3]
    assert facts(client.undo(trip, 99).state) == at[0]
    last = client.redo(trip, 99)
    assert (facts(last.state), last.version, last.can_undo, last.can_redo) == (at[4], 8, True, False)
    assert ledger_adds_up(client, trip)


def test_undo_by_words_passes_over_turns_that_changed_nothing(client):
    trip = trip_after(client, *TURNS[:2], "Thanks!", "How much have I spent?")
    assert client.say(trip, "undo that").state.budget.spent == "0"
    assert client.say(trip, "redo").state.budget.spent == "200"


def test_a_new_change_ends_what_could_be_redone(client):
    trip = trip_after(client, *TURNS, "undo that", "We are 3 people")
    with refused("FAILED_PRECONDITION", "nothing to redo"):
        client.redo(trip)


def test_with_nothing_to_undo_the_api_refuses_and_chat_says_so(client):
    trip = client.create().id
    with refused("FAILED_PRECONDITION", "nothing to undo"):
        client.undo(trip)
    assert "nothing to undo" in client.say(trip, "undo that").reply.lower()


@pytest.mark.parametrize("seed", range(2))
def test_random_undos_and_redos_agree_with_a_plain_stack(home, database_url, seed):
    chance = random.Random(seed)
    with Server(home, database_url=database_url) as server, Client(server.address) as client:
        trip = client.create(language_code="en").id
        stack, at = [facts(client.get(trip).state)], 0
        for step in range(60):
            action, steps = chance.choice(["say", "say", "undo", "redo"]), chance.randint(1, 3)
            if action == "undo" and at:
                at, turn = max(at - steps, 0), client.undo(trip, steps)
            elif action == "redo" and at < len(stack) - 1:
                at, turn = min(at + steps, len(stack) - 1), client.redo(trip, steps)
            else:
                texts = ["Spent ${} on lunch", "Set aside ${} for a tour", "My budget is ${}0"]
                turn = client.say(trip, chance.choice(texts).format(step + 100))
                stack[at + 1 :], at = [facts(turn.state)], at + 1
            assert (facts(turn.state), turn.can_undo, turn.can_redo) == (stack[at], at > 0, at < len(stack) - 1)
        assert ledger_adds_up(client, trip)
