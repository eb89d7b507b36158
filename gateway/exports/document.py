"""What the PDF and the Markdown say, in six parts, as plain text that each of them then escapes and lays out."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from zoneinfo import ZoneInfo

from gateway.exports.accounts import Accounts, accounts
from gateway.exports.evidence import Source, sources
from gateway.exports.phrases import phrases
from gateway.exports.prose import Said, capital, gist, line, shorten, statements, without_label
from gateway.exports.schedule import Stay, stays
from tripgraph import wording
from tripgraph.money import format_money
from tripgraph.trip import in_force, pick
from tripgraph.v1.conversation_pb2 import Conversation, TripArchive
from tripgraph.v1.itinerary_pb2 import Itinerary
from tripgraph.v1.state_pb2 import TripState

_LONGEST_TITLE = 80
_LONGEST_BRIEF_NOTE = 240


@dataclass(frozen=True)
class Alert:
    text: str
    ways_out: str


@dataclass(frozen=True)
class Limit:
    kind: str
    text: str
    hard: bool


@dataclass(frozen=True)
class Document:
    language: str
    words: dict[str, str]
    brief: bool
    title: str
    dates: str
    as_of: str
    route: list[str]
    summary: str
    figures: list[tuple[str, str]]
    alerts: list[Alert]
    wishes: list[tuple[str, str]]
    stays: list[Stay]
    plan_notes: list[str]
    accounts: Accounts | None
    limits: list[Limit]
    notes: list[list[str]]
    sources: list[Source]


def language_of(archive: TripArchive) -> str:
    return archive.conversation.language_code or archive.conversation.state.language_code or "en"


def title_of(archive: TripArchive) -> str:
    """A title that only lists the cities gives way to their country, or else lists those that are not paused."""
    title, state = archive.conversation.title, archive.conversation.state
    if gist(title) == gist("".join(place.name for place in state.destinations)):
        going = in_force(state)
        if going.scope.id:
            title = going.scope.name
        elif len(going.destinations) < len(state.destinations):
            title = pick(language_of(archive), ", ", "、").join(place.name for place in going.destinations)
    return shorten(title, _LONGEST_TITLE) or phrases(language_of(archive))["plan"]


def compose(archive: TripArchive, *, brief: bool) -> Document:
    language, itinerary = language_of(archive), archive.itinerary
    state, words, said = in_force(archive.conversation.state), phrases(language), Said()
    alerts = _alerts(state, itinerary, language, said)
    plan_notes = list(said.new(itinerary.notes))
    planned = stays(itinerary, language, said)
    places = [stay.name for stay in planned] or [line(place.name) for place in state.destinations]
    route = [line(state.origin.name), *places] if state.origin.id and places else places
    title = title_of(archive)
    return Document(
        language=language,
        words=words,
        brief=brief,
        title=title,
        dates=capital(wording.date_range(state.start_date, state.end_date, language)),
        as_of=_as_of(archive.conversation, language),
        route=[] if gist("".join(route)) == gist(title) else route,
        summary=_summary(state, language),
        figures=_figures(state, itinerary, language),
        alerts=alerts,
        wishes=_wishes(state, language),
        stays=planned,
        plan_notes=plan_notes,
        accounts=accounts(state.budget, archive.ledger, language, brief=brief),
        limits=_limits(state, language),
        notes=_notes(state, brief=brief),
        sources=sources(archive, state, language, brief=brief),
    )


def _as_of(conversation: Conversation, language: str) -> str:
    if not conversation.HasField("update_time"):
        return ""
    moment = conversation.update_time.ToDatetime(ZoneInfo("UTC"))
    day = moment.astimezone(ZoneInfo(conversation.time_zone) if conversation.time_zone else None).date()
    return phrases(language)["as_of"].format(wording.calendar_date(day.isoformat(), language))


def _summary(state: TripState, language: str) -> str:
    """The trip in one sentence, of whatever parts are known."""
    names = [state.scope.name] if state.scope.id else [place.name for place in state.destinations]
    where, origin = line(wording.listed(names, language)), line(state.origin.name)
    if not where:
        return phrases(language)["no_overview"]
    party = wording.people(state.people, language) if state.people else ""
    length = wording.days(state.days, language) if state.days else ""
    english = [f"{length or 'A stay'} in {where}", party and f" for {party}", origin and f", starting from {origin}"]
    chinese = [party and f"一行{party}，", origin and f"从{origin}出发，", f"前往{where}", length and f"，共{length}"]
    return pick(language, "".join(english) + ".", "".join(chinese) + "。")


def _figures(state: TripState, itinerary: Itinerary, language: str) -> list[tuple[str, str]]:
    budget, allowance = state.budget, itinerary.daily_allowance
    amounts = {
        "budget": (budget.total, budget.currency),
        "spent": (budget.spent if budget.total or budget.spent != "0" else "", budget.currency),
        "available": (budget.available, budget.currency),
        "allowance": (allowance.amount, allowance.currency),
    }
    if Decimal(budget.overspent or 0):
        del amounts["available"], amounts["allowance"]
        amounts["overspent"] = (budget.overspent, budget.currency)
    return [(phrases(language)[key], format_money(*money, language)) for key, money in amounts.items() if money[0]]


def _alerts(state: TripState, itinerary: Itinerary, language: str, said: Said) -> list[Alert]:
    semicolon = phrases(language)["semicolon"]
    alerts = [
        Alert(said.once(statements(conflict.text)), semicolon.join(line(way.text) for way in conflict.ways_out))
        for conflict in state.conflicts
    ]
    open_conflicts = {conflict.id for conflict in state.conflicts}
    problems = (problem.text for problem in itinerary.problems if problem.cause not in open_conflicts)
    return [alert for alert in alerts if alert.text] + [Alert(text, "") for text in said.new(problems)]


def _wishes(state: TripState, language: str) -> list[tuple[str, str]]:
    lists: dict[str, Iterable[str]] = {
        "key_days": (wording.key_day(day, language) for day in state.key_days),
        "must_see": (venue.name for venue in state.venues if not venue.refused),
        "skip": (venue.name for venue in state.venues if venue.refused),
        "likes": (wording.wish(wish, language) for wish in state.preferences if not wish.avoid),
        "avoids": (wording.wish(wish, language) for wish in state.preferences if wish.avoid),
    }
    # With "and", two likes would read as "local food and temples and churches".
    joined = {key: pick(language, ", ", "、").join(Said().new(texts)) for key, texts in lists.items()}
    return [(phrases(language)[key], capital(text)) for key, text in joined.items() if text]


def _limits(state: TripState, language: str) -> list[Limit]:
    said, limits = Said(), []
    for limit in sorted(state.constraints, key=lambda limit: not limit.hard):
        kind = wording.constraint_kind(limit.kind, language)
        if text := said.once(without_label(wording.limit(limit, language), kind)):
            limits.append(Limit(capital(kind), capital(text), limit.hard))
    return limits


def _notes(state: TripState, *, brief: bool) -> list[list[str]]:
    """Each of the user's notes as its paragraphs."""
    said = Said()
    texts = [note.text for note in state.annotations.notes if said.once(note.text)]
    if brief:
        return [[shorten(text, _LONGEST_BRIEF_NOTE)] for text in texts]
    return [list(filter(None, map(line, text.splitlines()))) for text in texts]
