"""Answers for the mock model."""

from signal_service.model.proposals import FUNCTION
from tests.support.mock_model import Answer

LISBON = {"quote": "My heart is set on Lisbon", "slot": "destination", "value": "Lisbon", "mode": "set"}


def calling(*values, **fields):
    return Answer(tool_calls=((FUNCTION, {"values": list(values)}),), **fields)
