"""The rules for everything but money: places, length, dates, party, limits, wishes and annotations."""
