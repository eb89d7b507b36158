"""What a run's prompts will come to in tokens, money and time."""

import math
from dataclasses import dataclass

from reasoning_service.transactions.money import dollars, nanos, price_from
from reasoning_service.transactions.outputs import instruction
from reasoning_service.transactions.plans import Prompt
from tripgraph.model import cost_of, likely_tokens, most_prompt_tokens
from tripgraph.v1.definition_pb2 import Definition
from tripgraph.v1.run_pb2 import Estimate

# With no earlier run to go by: a hosted model's usual pace.
_SECONDS_TO_FIRST_TOKEN, _TOKENS_A_SECOND = 0.5, 60
_TOKENS_AROUND_PROMPT = 8


@dataclass(frozen=True)
class Experience:
    """What one item took in an earlier run."""

    output_tokens: float
    seconds: float


class Tally:
    def __init__(self, recipe: Definition, experience: Experience | None) -> None:
        self._recipe, self._instruction = recipe, instruction(recipe.output_schema_json)
        half = recipe.limits.max_output_tokens / 2
        self._each = experience or Experience(half, _SECONDS_TO_FIRST_TOKEN + half / _TOKENS_A_SECOND)
        self._seen = self._reused = self._likely = self._most = self.characters = 0

    def add(self, prompt: Prompt, *, reused: bool) -> None:
        text = prompt.system + self._instruction + prompt.text
        self._seen += 1
        self._reused += reused
        self.characters += len(text)
        if not reused:
            self._likely += likely_tokens(text) + _TOKENS_AROUND_PROMPT
            self._most += most_prompt_tokens((text, self._instruction))

    def estimate(self, count: int) -> Estimate:
        """For `count` items, of which those that were added are an even sample."""
        limits, scale = self._recipe.limits, count / max(self._seen, 1)
        estimate = Estimate(combinations=count, reusable=round(self._reused * scale), model=self._recipe.model)
        calls = count - estimate.reusable
        most_input, most_output = round(self._most * scale), calls * limits.max_output_tokens
        estimate.input_tokens = round(self._likely * scale)
        estimate.output_tokens = min(round(calls * self._each.output_tokens), most_output)
        estimate.seconds = max(
            math.ceil(calls / limits.concurrency) * self._each.seconds,
            60 * calls / (limits.requests_per_minute or math.inf),
            60 * (estimate.input_tokens + most_output) / (limits.tokens_per_minute or math.inf),
        )
        if estimate.seconds > limits.max_minutes * 60:
            estimate.warnings.append(f"It may pause at its time limit of {limits.max_minutes:g} minutes (max_minutes).")
        if self._recipe.HasField("price"):
            price = price_from(self._recipe.price)
            likely = nanos(cost_of(price, estimate.input_tokens, estimate.output_tokens))
            estimate.cost_usd = dollars(likely)
            estimate.worst_cost_usd = dollars(nanos(cost_of(price, most_input, most_output)))
            if likely > nanos(limits.max_cost_usd):
                estimate.warnings.append(f"It may pause at its cost cap of ${limits.max_cost_usd} (max_cost_usd).")
        return estimate
