"""The plain words behind the contracts' enum values: CONSTRAINT_KIND_DIET is "diet"."""

from functools import cache
from typing import Protocol

from google.protobuf.descriptor import EnumDescriptor


class ProtoEnum(Protocol):
    @property
    def DESCRIPTOR(self) -> EnumDescriptor: ...  # noqa: N802


@cache
def _words(enum: EnumDescriptor) -> dict[int, str]:
    prefix = enum.values_by_number[0].name.removesuffix("UNSPECIFIED")
    return {value.number: value.name.removeprefix(prefix).lower() for value in enum.values}


def word(enum: ProtoEnum, value: int) -> str:
    """The word for a value: `word(ConstraintKind, CONSTRAINT_KIND_DIET) == "diet"`."""
    return _words(enum.DESCRIPTOR).get(value, "unspecified")


def values(enum: ProtoEnum) -> dict[str, int]:
    """The enum's values by word, without the unspecified one."""
    return {name: number for number, name in _words(enum.DESCRIPTOR).items() if number}
