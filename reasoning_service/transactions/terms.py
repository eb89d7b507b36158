"""The model and the price that a run gets. The operator's settings stand over a definition's."""

from reasoning_service.transactions.money import price_from
from tripgraph.errors import FailedPreconditionError, PermissionDeniedError
from tripgraph.model import ModelConnection, price_of
from tripgraph.settings import Price, Settings
from tripgraph.v1.definition_pb2 import Definition


def model_for(settings: Settings, connection: ModelConnection | None, asked: str) -> ModelConnection:
    if connection is None:
        raise FailedPreconditionError("No model is set. Set TRIPGRAPH_MODEL, or choose one on the set-up page.")
    name = asked or connection.name
    if settings.allowed_models and name not in (connection.name, *settings.allowed_models):
        raise PermissionDeniedError(f"The model {name!r} is not allowed. Use: {', '.join(settings.allowed_models)}.")
    return ModelConnection(name, connection.base_url, connection.api_key)


def price_for(settings: Settings, definition: Definition, model: str, *, under_ceiling: bool) -> Price:
    if model in settings.model_prices:
        return settings.model_prices[model]
    own = price_from(definition.price) if definition.HasField("price") else None
    if own and not under_ceiling:
        return own
    # A definition may not talk a listed price down, or it could spend past its key's ceiling.
    known = [price for price in (own, price_of(settings, model)) if price]
    if not known:
        raise FailedPreconditionError(
            f"The price of {model!r} is unknown, so no cost cap could be kept. Set TRIPGRAPH_MODEL_PRICES, or give the "
            "definition `price: {input_per_million: 0.15, output_per_million: 0.60}` (0 for a local model)."
        )
    return Price(
        input_per_million=max(price.input_per_million for price in known),
        output_per_million=max(price.output_per_million for price in known),
    )
