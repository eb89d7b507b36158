"""Short ways to say things to a running gateway, and to read what came of them."""

from contextlib import contextmanager

import pytest

from tripgraph import TripgraphError, ledger

KYOTO_TO_TOKYO = [
    "帮我安排4天的Kyoto之旅，想逛博物馆，预算10000元，一个成人，从上海出发",
    "那如果是 Tokyo 呢?",
]


def trip_after(client, *texts, **named):
    """The id of a new conversation in which the texts were said."""
    trip = client.create(**named).id
    for text in texts:
        client.say(trip, text)
    return trip


def ledger_adds_up(client, trip):
    return ledger.replay(client.ledger(trip)) == ledger.totals(client.get(trip).state.budget)


@contextmanager
def refused(status, saying=""):
    with pytest.raises(TripgraphError) as caught:
        yield
    assert (caught.value.code.name, saying in caught.value.message) == (status, True), caught.value.message
