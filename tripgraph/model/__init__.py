"""Calls to an OpenAI-compatible model: which one, through which client, at what price, and why one failed."""

from tripgraph.model.client import close_clients, new_client, shared_client
from tripgraph.model.connection import ModelConnection, current_model, forget_model, save_model
from tripgraph.model.failures import Failure, classify
from tripgraph.model.prices import cost_of, likely_tokens, most_prompt_tokens, price_of

__all__ = [
    "Failure",
    "ModelConnection",
    "classify",
    "close_clients",
    "cost_of",
    "current_model",
    "forget_model",
    "likely_tokens",
    "most_prompt_tokens",
    "new_client",
    "price_of",
    "save_model",
    "shared_client",
]
