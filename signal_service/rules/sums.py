"""The currency that a name stands for."""

from signal_service.rules.money.figures import currency_code

__all__ = ["currency_code"]
