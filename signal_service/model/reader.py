"""The model's part in a turn. Whatever goes wrong in it, the rules' reading stands."""

import asyncio
import logging
from dataclasses import replace

from prometheus_client import Counter

from signal_service.model.asking import Asker, Usage
from signal_service.model.grounding import ground
from signal_service.model.proposals import question
from signal_service.model.quotes import Verdict
from signal_service.reading import Reading
from tripgraph.model import classify, cost_of, current_model, price_of
from tripgraph.money import decimal_text
from tripgraph.settings import Settings
from tripgraph.v1.signal_service_pb2 import ExtractRequest
from tripgraph.v1.state_pb2 import ModelUse

_log = logging.getLogger(__name__)

_CALLS = Counter("tripgraph_extraction_calls", "Messages put to a model, by how that ended.", ["outcome"])
_VALUES = Counter("tripgraph_extraction_values", "Values that a model proposed, by verdict.", ["verdict"])
_COST = Counter("tripgraph_extraction_cost_usd", "What extraction has cost, where the model's price is known.")


class ModelReader:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._asker = settings, Asker()

    async def fill(self, reading: Reading, request: ExtractRequest) -> ModelUse | None:
        """Adds to the reading's signals what a model finds and the message bears out. None when no model may read."""
        settings = self._settings
        connection = current_model(settings) if request.allow_model and settings.graph_use_function_slots else None
        if connection is None:
            return None
        connection = replace(connection, name=settings.graph_model or connection.name)
        use, usage = ModelUse(model=connection.name), Usage()
        try:
            async with asyncio.timeout(settings.model_timeout_seconds):
                proposals = await self._asker.ask(connection, question(request, reading.signals), usage)
        except Exception as error:
            failure = classify(error)
            _log.info("Extraction went on without its model: %s", failure.reason)
            _CALLS.labels(failure.kind).inc()
            use.reason = failure.reason
        else:
            _CALLS.labels("answered").inc()
            verdicts = ground(reading, proposals)
            for verdict, count in verdicts.items():
                _VALUES.labels(verdict).inc(count)
            use.values_accepted, use.values_rejected = verdicts[Verdict.ACCEPTED], verdicts[Verdict.REJECTED]
            use.used = bool(use.values_accepted or not use.values_rejected)
            use.reason = "" if use.used else "The message did not bear out the model's values."
        use.cost_usd = await self._cost(connection.name, usage)
        return use

    async def _cost(self, model: str, usage: Usage) -> str:
        price = await asyncio.to_thread(price_of, self._settings, model)
        if price is None:
            return ""
        cost = cost_of(price, usage.input_tokens, usage.output_tokens)
        _COST.inc(float(cost))
        return decimal_text(cost)
