"""Checks of what callers send, each with a message that names the cause."""

import re
import unicodedata
from datetime import date, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from tripgraph.errors import InvalidArgumentError

MAX_TEXT = 20_000
MAX_NAME = 200
MAX_SIGNALS = 200
MAX_EDIT_BYTES = 1024 * 1024
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_time_zones = cache(available_timezones)


def bounded(field: str, value: str, limit: int = MAX_TEXT) -> str:
    if len(value) > limit:
        raise InvalidArgumentError(f"{field} has {len(value):,} characters, and the limit is {limit:,}.")
    return value


def message_text(text: str) -> str:
    if all(unicodedata.category(character)[0] in "ZC" for character in bounded("text", text)):
        raise InvalidArgumentError("text is empty. Say something about the trip.")
    return text


def name(field: str, value: str) -> str:
    """An id, title or other short text that goes into a column of its own."""
    if _CONTROL.search(bounded(field, value, MAX_NAME)):
        raise InvalidArgumentError(f"{field} holds a control character.")
    return value


def language(tag: str) -> str:
    primary = re.split("[-_]", tag.strip().lower())[0]
    if primary not in ("", "zh", "en"):
        raise InvalidArgumentError(f"language_code {tag[:20]!r} is not supported. Use zh or en.")
    return primary


def time_zone(zone: str) -> str:
    if zone and zone not in _time_zones():
        raise InvalidArgumentError(f"time_zone {zone[:60]!r} is not an IANA time zone such as Asia/Shanghai.")
    return zone


def today(given: str, zone: str) -> str:
    """The date given, or else today in the time zone."""
    if not given:
        return datetime.now(ZoneInfo(zone) if zone else None).date().isoformat()
    try:
        day = date.fromisoformat(given)
    except ValueError:
        raise InvalidArgumentError(f"today must be a date as YYYY-MM-DD, not {given[:20]!r}.") from None
    if not 1900 <= day.year <= 2999:
        raise InvalidArgumentError("today must lie in the years 1900 to 2999.")
    return day.isoformat()
