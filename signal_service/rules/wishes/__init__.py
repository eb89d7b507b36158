"""What the traveller likes or would rather avoid, the venues that they name, and the days built around an event."""

from signal_service.rules.wishes.key_days import read_key_days
from signal_service.rules.wishes.preferences import read_preferences
from signal_service.rules.wishes.venues import read_venues

__all__ = ["read_key_days", "read_preferences", "read_venues"]
