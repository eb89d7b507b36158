"""Pages that fit a gRPC client's default limit of 4 MB."""

from collections.abc import Iterable
from typing import TypeVar

from google.protobuf.message import Message

Entry = TypeVar("Entry", bound=Message)

PAGE_BYTES = 2 * 1024 * 1024


def first_page(entries: Iterable[Entry], size: int) -> tuple[list[Entry], bool]:
    """The first entries, and whether more follow."""
    page: list[Entry] = []
    room = PAGE_BYTES
    for entry in entries:
        room -= entry.ByteSize()
        if len(page) == size or (page and room < 0):
            return page, True
        page.append(entry)
    return page, False
