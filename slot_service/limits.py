"""The bounds that keep a state small, however long the chat."""

from decimal import Decimal

SIGNALS_A_TURN = 500
ANNOTATIONS_A_TURN = 16_000
UNCLEAR_A_TURN = 10

DAYS = 366
PEOPLE = 999
QUANTITY = 999
YEARS = range(1900, 2200)
AMOUNT = Decimal(10) ** 13

DESTINATIONS = 30
CONSTRAINTS = 30
PREFERENCES = 40
VENUES = 60
KEY_DAYS = 20
PENDING_ENTRIES = 50
NOTES = 2000
LINKS = 8000
PINS = 200

NAME_LENGTH = 120
WORDS_LENGTH = 240
NOTE_LENGTH = 500
ALL_NOTES_LENGTH = 200_000

# Past these, the oldest is forgotten rather than the newest refused.
LATEST_ENTRIES = 12
RATES = 20
SET_ASIDE = 30
RULED_OUT = 20
