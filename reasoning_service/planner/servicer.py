"""PlannerService."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, suppress

from pydantic import ValidationError

from reasoning_service.engine import Engine
from reasoning_service.planner import answers, model_days
from reasoning_service.planner.adoption import with_model_days
from reasoning_service.planner.guides import Library
from reasoning_service.planner.guides.terms import query_terms, topic_term
from reasoning_service.planner.plan import plan_by_rule
from reasoning_service.planner.prompt import reply_messages
from reasoning_service.planner.replies import StreamedReply
from reasoning_service.planner.trip import Trip
from tripgraph.errors import TripgraphError
from tripgraph.model import current_model
from tripgraph.serving.caller import Caller
from tripgraph.tags import TAGS
from tripgraph.trip import in_force
from tripgraph.v1.itinerary_pb2 import Itinerary
from tripgraph.v1.planner_service_pb2 import (
    AnswerInquiryRequest,
    AnswerInquiryResponse,
    PlanItineraryRequest,
    ReplyOutcome,
    ReplyRequest,
    ReplyResponse,
)
from tripgraph.v1.run_pb2 import Item, Run
from tripgraph.v1.signal_pb2 import INQUIRY_TOPIC_ITINERARY, INQUIRY_TOPIC_SIGHTS, Inquiry
from tripgraph.v1.state_pb2 import ModelUse, TripState

_GUIDES_TO_CHOOSE_FROM, _GUIDES_IN_A_PROMPT = 30, 4
_SECONDS_TO_START_A_RUN = 10
_LONGEST_RUN_SECONDS = 240  # within the gateway's wait for a plan


class PlannerServicer:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._settings, self._library = engine, engine.settings, Library(engine)

    async def plan_itinerary(self, request: PlanItineraryRequest, caller: Caller) -> Itinerary:
        trip, by_rule = await asyncio.to_thread(_planned, request.state)
        model = current_model(self._settings) if request.allow_model else None
        if model is None or not model_days.days_to_write(trip):
            return by_rule
        try:
            run, items = await self._run_model(trip, by_rule, request.conversation_id, caller)
        except TripgraphError as refusal:
            by_rule.model_use.CopyFrom(ModelUse(model=model.name, reason=refusal.message))
            return by_rule
        proposals = dict(_proposals(trip, items))
        itinerary = await asyncio.to_thread(with_model_days, trip, by_rule, proposals)
        used = any(day.by_model for day in itinerary.days)
        reason = "" if used else "None of the model's days passed the check." if proposals else _why_not(run, items)
        itinerary.model_use.CopyFrom(
            ModelUse(used=used, model=model.name, reason=reason, cost_usd=run.metrics.cost_usd)
        )
        return itinerary

    async def answer_inquiry(self, request: AnswerInquiryRequest, caller: Caller) -> AnswerInquiryResponse:
        state, inquiry = in_force(request.state), request.inquiry
        if inquiry.topic == INQUIRY_TOPIC_ITINERARY:
            _, itinerary = await asyncio.to_thread(_planned, request.state)
            return answers.itinerary_answer(itinerary, state)
        place, tags = answers.place_asked_about(state, inquiry), frozenset(inquiry.tags).intersection(TAGS)
        about_sights = inquiry.topic == INQUIRY_TOPIC_SIGHTS
        terms = set(map(topic_term, tags)) if about_sights and tags else query_terms(request.text)
        guides = await self._library.search(
            caller.owner, terms, place.id, most=_GUIDES_TO_CHOOSE_FROM, answers_only=bool(tags) or not about_sights
        )
        if about_sights:
            return answers.sights_answer(state, place, tags, guides)
        return answers.guides_answer(guides, state.language_code)

    async def reply(self, request: ReplyRequest, caller: Caller) -> AsyncGenerator[ReplyResponse, None]:
        model = current_model(self._settings)
        if model is None:
            yield ReplyResponse(outcome=ReplyOutcome(model_use=ModelUse(reason="No model is set.")))
            return
        state = in_force(request.state)
        focus = answers.place_asked_about(state, Inquiry())
        guides = await self._library.search(
            caller.owner, query_terms(request.text), focus.id, most=_GUIDES_IN_A_PROMPT, answers_only=False
        )
        reply = StreamedReply(self._settings, model, reply_messages(request, state, focus, guides))
        async with aclosing(reply.pieces()) as pieces:
            async for piece in pieces:
                yield ReplyResponse(delta=piece)
        sources = [passage.citation() for passage in guides]
        yield ReplyResponse(outcome=ReplyOutcome(model_use=await reply.model_use(), sources=sources))

    async def _run_model(
        self, trip: Trip, by_rule: Itinerary, conversation_id: str, caller: Caller
    ) -> tuple[Run, list[Item]]:
        seconds = min(_SECONDS_TO_START_A_RUN + 2 * self._settings.model_timeout_seconds, _LONGEST_RUN_SECONDS)
        definition = model_days.definition(self._settings.model_timeout_seconds)
        records = model_days.records(trip, by_rule)
        return await self._engine.run_built_in(definition, records, caller, conversation_id, seconds)


def _planned(state: TripState) -> tuple[Trip, Itinerary]:
    trip = Trip.of(state)
    return trip, plan_by_rule(trip)


def _proposals(trip: Trip, items: list[Item]) -> Iterator[tuple[int, model_days.ProposedDay]]:
    for day, item in zip(model_days.days_to_write(trip), items, strict=False):
        with suppress(ValidationError):
            yield day.number, model_days.ProposedDay.model_validate_json(item.output_json)


def _why_not(run: Run, items: list[Item]) -> str:
    errors = [*(item.error for item in items), *(error.message for error in run.errors), run.reason]
    return next(filter(None, errors), "The model did not answer in time.")
