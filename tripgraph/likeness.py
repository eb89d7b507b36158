"""How closely some words name a ledger entry."""

import re
from enum import IntEnum

from tripgraph.atlas import fold
from tripgraph.v1.ledger_pb2 import (
    CATEGORY_ACTIVITIES,
    CATEGORY_LODGING,
    CATEGORY_OTHER,
    CATEGORY_TRANSPORT,
    LedgerEntry,
)
from tripgraph.v1.signal_pb2 import ExpenseCommand

_WORD = re.compile(r"[a-z0-9]+|[^\W\da-z_]+")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|y|es?|s|ing)$")
_FILLERS = frozenset({"the", "a", "an", "our", "my", "for", "of", "to", "in", "at", "on"})


class Likeness(IntEnum):
    NONE = 0
    # Two things of one sort: "castle tour" and "food tour".
    SORT = 1
    # The same category, or a word in common.
    RELATED = 2
    ITEM = 3
    PART_OF_LABEL = 4
    LABEL = 5


def likeness(command: ExpenseCommand, entry: LedgerEntry) -> Likeness:
    asked, booked = _words(command.label), _words(entry.label)
    if asked and asked == booked:
        return Likeness.LABEL
    items, categories = {command.item, entry.item}, {command.category, entry.category}
    may_be_fares = "ticket" in items and CATEGORY_TRANSPORT in categories
    if "" not in items and len(categories) > 1 and not may_be_fares:
        return Likeness.NONE
    if asked and booked and (asked < booked or booked < asked):
        return Likeness.PART_OF_LABEL
    if may_be_fares and "" not in items and len(categories) > 1:
        return Likeness.RELATED if len(asked) == 1 else Likeness.NONE
    if command.item and command.item == entry.item:
        # A "room" is the "hotel", but a "safari" is not the "cruise".
        is_another = asked & booked or (asked and booked and command.category == CATEGORY_ACTIVITIES)
        return Likeness.SORT if is_another else Likeness.ITEM
    if asked & booked or (len(command.label) == 1 and command.label in entry.label):
        return Likeness.RELATED
    same_category = len(categories) == 1 and command.category not in (0, CATEGORY_OTHER)
    interchangeable = command.category == CATEGORY_LODGING or {"", "ticket", "meal"} & items or items == {"taxi", "car"}
    return Likeness.RELATED if same_category and interchangeable else Likeness.NONE


def _words(label: str) -> set[str]:
    """The stems of English words; for Chinese, which has no spaces, each pair of characters."""
    words: set[str] = set()
    for word in _WORD.findall(fold(label).replace("的", "")):
        if not word.isascii():
            words.update(word[start : start + 2] for start in range(max(len(word) - 1, 1)))
        elif word not in _FILLERS:
            words.add(_ENDING.sub("", word))
    return words
