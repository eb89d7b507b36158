"""Page sizes and page tokens for list methods."""

from tripgraph.errors import InvalidArgumentError

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 500


def page_size(asked: int) -> int:
    if asked < 0:
        raise InvalidArgumentError("page_size must not be negative.")
    return min(asked or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)


def page_position(token: str) -> int | None:
    """The position that a page token holds, or None for the first page."""
    if not token:
        return None
    if not (token.isascii() and token.isdigit() and len(token) < 19):
        raise InvalidArgumentError("page_token is not one that this method gave out.")
    return int(token)
