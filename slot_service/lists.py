"""Changes to the repeated fields of a state."""

from collections.abc import Callable, Iterable, MutableSequence
from typing import TypeVar

from google.protobuf.message import Message

from slot_service.turn import RefusedError

Item = TypeVar("Item", bound=Message)
Value = TypeVar("Value")


def first(items: Iterable[Value], matches: Callable[[Value], object]) -> Value | None:
    return next(filter(matches, items), None)


def take(items: MutableSequence[Value], matches: Callable[[Value], object]) -> list[Value]:
    """Removes the items that match, and returns them."""
    positions = [position for position, item in enumerate(items) if matches(item)]
    taken = [items[position] for position in positions]
    for position in reversed(positions):
        del items[position]
    return taken


def refill(items: MutableSequence[Value], contents: Iterable[Value]) -> None:
    kept = list(contents)
    del items[:]
    items.extend(kept)


def keep_latest(items: MutableSequence[Value], most: int) -> None:
    if len(items) > most:
        del items[:-most]


def put(items: MutableSequence[Item], item: Item, same: Callable[[Item], object]) -> None:
    """Adds an item, or replaces the one that is the same thing."""
    old = first(items, same)
    if old is None:
        items.append(item)
    else:
        old.CopyFrom(item)


def check_room(count: int, most: int, key: str, english: str, chinese: str) -> None:
    if count > most:
        raise RefusedError(
            key, f"A trip holds at most {most:,} {english}; remove one first.", f"{chinese}最多{most}个，请先删掉一个。"
        )
