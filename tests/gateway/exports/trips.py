"""Archives as the gateway would assemble them, built without the services."""

from datetime import date, timedelta
from decimal import Decimal

from google.protobuf.json_format import ParseDict

from tripgraph.ledger import mark_standing
from tripgraph.trip import pick
from tripgraph.v1.conversation_pb2 import TripArchive

PARTS = {
    "en": ["Summary", "Overview", "Itinerary", "Budget ledger", "Key constraints", "Appendix: evidence"],
    "zh": ["摘要", "概览", "可执行行程", "预算台账", "关键约束", "附录：证据片段"],
}
GRAPH = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 60" width="300" height="60" font-family="system-ui">'
    '<rect width="300" height="60" fill="#eee"/><text x="10" y="35">GoalNode 目标</text></svg>'
)
_CITIES = [("Rome", "罗马"), ("Florence", "佛罗伦萨"), ("Venice", "威尼斯")]
_SIGHTS = [("Old Market", "老市场"), ("City Museum", "市立博物馆"), ("River Walk", "河畔步道")]
_PARTS = ["DAY_PART_MORNING", "DAY_PART_AFTERNOON", "DAY_PART_EVENING"]


def entry(entry_id, kind, amount, label="", currency="CNY", **fields):
    converted = str(Decimal(amount) * (8 if currency == "EUR" else 1))
    account = {"BUDGET_SET": "TOTAL", "EXPENSE_COMMIT": "SPENT", "EXPENSE_PENDING": "PENDING"}[kind]
    change = {"amount": f"-{converted}" if "reverses" in fields else converted, "currency": "CNY"}
    rate = {"from_currency": "EUR", "to_currency": "CNY", "value": "8", "date": "2026-03-01", "source": 1}
    return {
        "id": entry_id,
        "kind": f"ENTRY_KIND_{kind}",
        "label": label,
        "date": "2026-03-02",
        "original": {"amount": amount, "currency": currency},
        "converted": {"amount": converted, "currency": "CNY"},
        "postings": [{"account": f"ACCOUNT_{account}", "change": change}],
        "evidence": {"words": f"{label} {amount}"},
        **({"rate": rate} if currency == "EUR" else {}),
        **fields,
    }


def _ledger(language):
    correction = entry("5-1", "EXPENSE_COMMIT", "2500", pick(language, "visas", "签证"), supersedes="4-1")
    correction["postings"][0]["change"]["amount"] = "1000"
    return [
        entry("2-1", "BUDGET_SET", "100000"),
        entry("3-1", "EXPENSE_COMMIT", "1200", pick(language, "hotel", "酒店"), "EUR"),
        entry("4-1", "EXPENSE_COMMIT", "1500", pick(language, "visas", "签证")),
        correction,
        entry("6-1", "EXPENSE_COMMIT", "777", pick(language, "taxi", "打车")),
        entry("7-1", "EXPENSE_COMMIT", "777", pick(language, "taxi", "打车"), reverses="6-1"),
        entry("8-1", "EXPENSE_PENDING", "3000", pick(language, "trains", "火车票")),
    ]


def _day(number, days, language):
    city = _CITIES[(number - 1) * len(_CITIES) // days]
    items = [
        {
            "kind": "ITEM_KIND_SIGHT",
            "name": f"{pick(language, *sight)} {number}",
            "other_name": pick(language, *reversed(sight)),
            "hours": 1.5,
            "effort": 1,
            "tags": [pick(language, "history", "历史古迹")],
            "part": part,
        }
        for sight, part in zip(_SIGHTS, _PARTS, strict=True)
    ]
    when = (date(2026, 4, 9) + timedelta(days=number)).isoformat()
    return {"day": number, "date": when, "place_id": city[0], "place_name": pick(language, *city), "items": items}


def italy(language="en", days=12):
    opening = pick(
        language, "Five of us, Shanghai to Italy. Dad has a bad knee.", "五个人从上海去意大利，爸爸膝盖不好。"
    )
    said = {"turn": 1, "start": 0, "end": 4, "words": opening[:4], "source": "SOURCE_RULE"}
    knee = pick(language, "Dad has a bad knee", "爸爸膝盖不好")
    state = {
        "language_code": language,
        "origin": {"id": "cn/shanghai", "name": pick(language, "Shanghai", "上海"), "evidence": said},
        "scope": {"id": "it", "name": pick(language, "Italy", "意大利"), "evidence": said},
        "destinations": [{"id": city[0], "name": pick(language, *city)} for city in _CITIES],
        "days": days,
        "people": 5,
        "start_date": "2026-04-10",
        "end_date": (date(2026, 4, 9) + timedelta(days=days)).isoformat(),
        "budget": {
            **{"currency": "CNY", "total": "100000", "spent": "12100", "pending": "3000"},
            **{"remaining": "87900", "overspent": "0", "available": "84900"},
            "categories": [
                {"category": "CATEGORY_LODGING", "spent": "9600", "pending": "0"},
                {"category": "CATEGORY_TRANSPORT", "spent": "0", "pending": "3000"},
                {"category": "CATEGORY_OTHER", "spent": "2500", "pending": "0"},
            ],
        },
        "constraints": [{"kind": 2, "topic": "knee", "text": knee, "hard": True, "evidence": said}],
        "preferences": [{"kind": 1, "topic": "museum", "evidence": said}],
        "evidence": {"people": said},
    }
    conversation = {
        "id": "c1",
        "version": 8,
        "title": pick(language, "Italy", "意大利"),
        "language_code": language,
        "time_zone": "Asia/Shanghai",
        "update_time": "2026-03-02T08:00:00Z",
        "state": state,
        "graph": {"nodes": [{"id": "n1"}, {"id": "n2"}]},
    }
    itinerary = {
        "days": [_day(number, days, language) for number in range(1, days + 1)],
        "daily_allowance": {"amount": "7075", "currency": "CNY"},
    }
    turns = [{"version": 1, "text": opening}]
    archive = ParseDict(
        {"conversation": conversation, "turns": turns, "ledger": _ledger(language), "itinerary": itinerary},
        TripArchive(),
    )
    mark_standing(archive.ledger)
    return archive


def saying_everywhere(text, language="en"):
    """A trip with the text in every field that a user can write."""
    archive = italy(language, days=3)
    state, day = archive.conversation.state, archive.itinerary.days[0]
    archive.conversation.title = archive.turns[0].text = state.constraints[0].text = text
    archive.ledger[1].label = archive.ledger[1].evidence.words = text
    day.place_name = day.items[0].name = state.origin.name = text
    state.annotations.notes.add(key="note:1", text=text)
    state.venues.add(id="unverified/x", name=text)
    return archive
