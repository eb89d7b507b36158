"""Pages that fit a gRPC client's default limit of 4 MB."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from google.protobuf.message import Message

from tripgraph.paging import page_position, page_size

Entry = TypeVar("Entry", bound=Message)

PAGE_BYTES = 2 * 1024 * 1024


class _Paged(Protocol):
    page_size: int
    page_token: str


def page_asked(request: _Paged) -> tuple[int, int]:
    """The page's size, and the position in its token: 0 for the first page, and never past an integer column."""
    return page_size(request.page_size), min(page_position(request.page_token) or 0, 2**31 - 1)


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
