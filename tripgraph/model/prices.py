"""What a model costs, and how many tokens a text may come to."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import lru_cache

from tripgraph.settings import Price, Settings

_MILLION = 1_000_000
# What a chat template adds: role marks around each message, and on some servers a default system prompt.
_TOKENS_AROUND_MESSAGE = 8
_TOKENS_AROUND_PROMPT = 64


def price_of(settings: Settings, model: str) -> Price | None:
    """The operator's price, else the list price. The first look-up in the list takes about 0.2 s."""
    return settings.model_prices.get(model) or _list_price(model, datetime.now(UTC).date())


def cost_of(price: Price, input_tokens: int, output_tokens: int) -> Decimal:
    return (price.input_per_million * input_tokens + price.output_per_million * output_tokens) / _MILLION


def most_prompt_tokens(texts: Iterable[str]) -> int:
    """A bound that holds with no vocabulary at hand, since no token is shorter than a byte."""
    return _TOKENS_AROUND_PROMPT + sum(len(text.encode()) + _TOKENS_AROUND_MESSAGE for text in texts)


def likely_tokens(text: str) -> int:
    """About a token for four ASCII characters, and for each other character."""
    plain = len(text.encode("ascii", "ignore"))
    return (plain + 3) // 4 + len(text) - plain


@lru_cache(maxsize=256)
def _list_price(model: str, day: date) -> Price | None:
    """Where the price varies by the hour, the day's dearest keeps a cap safe."""
    from genai_prices import Usage, calc_price

    try:
        listed = calc_price(Usage(), model).model
    except LookupError:
        return None
    hourly = [listed.get_prices(datetime.combine(day, time(hour), UTC)) for hour in range(24)]
    inputs, outputs = _rates(hourly, "input_mtok"), _rates(hourly, "output_mtok")
    return Price(input_per_million=max(inputs), output_per_million=max(outputs)) if inputs and outputs else None


def _rates(prices: Iterable[object], side: str) -> list[Decimal]:
    """Tiers start at very long prompts, so the base rate stands for a tiered one."""
    return [getattr(rate, "base", rate) for each in prices if (rate := getattr(each, side, None)) is not None]
