"""What the gateway and its PDF worker send each other: a kind, a length, and that many bytes."""

import struct
from enum import IntEnum

HEADER = struct.Struct("!BQ")


class Kind(IntEnum):
    # To the worker: a graph's SVG, and then the trip as a TripArchive, for one form or the other.
    GRAPH = 1
    FULL = 2
    BRIEF = 3
    # From the worker: the file, or why this machine cannot make one.
    PDF = 4
    REFUSAL = 5


def frame(kind: Kind, body: bytes) -> bytes:
    return HEADER.pack(kind, len(body)) + body
