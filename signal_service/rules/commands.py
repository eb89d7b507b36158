"""What the user tells the assistant itself: undo and redo, locks, and questions."""

from signal_service.mentions.amounts import Amount, Currency
from signal_service.mentions.places import Named
from signal_service.reading import IMPLIED, Reading
from signal_service.rules.money.figures import currency_code
from signal_service.text.phrases import Hit
from tripgraph import keys
from tripgraph.enums import values
from tripgraph.tags import TAGS
from tripgraph.v1 import signal_pb2 as pb

_TOPICS = values(pb.InquiryTopic)
_SLOT_KEYS = {
    "budget": keys.BUDGET,
    "dates": keys.DATES,
    "days": keys.DURATION,
    "people": keys.PEOPLE,
    "origin": keys.ORIGIN,
}


def read_rewind(reading: Reading) -> None:
    message = reading.message
    for hit in message.of("rewind")[:1]:
        clause = message.clause_at(hit.start)
        is_order = clause.is_statement and not message.is_denied(hit.start)
        if is_order and message.loose_words(clause, "rewind", "glue", "mood") <= 1 and _means_last_turn(reading, hit):
            counts = [token.count for token in message.tokens[clause.start : clause.end] if "small" in token.kinds]
            steps = 2 if message.of("trip", "twice") else counts[0] if counts else 1
            reading.claimed.update(range(clause.start, clause.end))
            command = pb.RewindCommand(steps=steps, redo=hit.key == "redo")
            reading.emit("redo" if command.redo else "undo", hit.start, hit.end, rewind=command)


def _means_last_turn(reading: Reading, hit: Hit) -> bool:
    """ "Cancel that" may be about what the message has just named, and "change it back" about the destination."""
    message = reading.message
    if hit.key == "restore":
        return not reading.state.memory.previous_destinations
    earlier = message.clauses[: message.clause_at(hit.start).index]
    return hit.key != "retract" or not any(
        message.loose_words(clause, "glue", "mood") or any(message.mentions(Amount, clause)) for clause in earlier
    )


def read_marks(reading: Reading) -> None:
    message = reading.message
    for hit in message.of("mark")[:10]:
        clause = message.clause_at(hit.start)
        if not clause.is_statement:
            continue
        marked = [_SLOT_KEYS[slot] for slot in sorted(clause.keys("slot")) if slot in _SLOT_KEYS]
        named = [reading.place(named).id for _, named in message.mentions(Named, clause)]
        places = reading.destinations if clause.has("slot", "destination") and not named else named
        marked += [keys.destination(id) for id in places if id in reading.places]
        locked = hit.key == "lock" and not message.is_denied(hit.start)
        for key in marked:
            reading.emit(hit.key, clause.start, clause.end, mark=pb.MarkCommand(key=key, locked=locked))


def read_default_currency(reading: Reading) -> None:
    message = reading.message
    for hit in message.of("trip", "default_currency")[:1]:
        clause = message.clause_at(hit.start)
        if clause.is_statement and not reading.has_signal("answer"):
            for _, currency in list(message.mentions(Currency, clause))[:1]:
                reading.emit(
                    "default currency", hit.start, hit.end, default_currency=currency_code(reading, currency.key)
                )


def read_inquiry(reading: Reading) -> None:
    message = reading.message
    asked = [hit for hit in message.of("inquiry") if not message.is_denied(hit.start)]
    questions = [clause for clause in message.clauses if clause.question]
    if asked:
        topic, clause = asked[-1].key, message.clause_at(asked[-1].start)
    elif (questions and not reading.has_signal("answer", "destination", "venue")) or (
        questions and reading.places and _only_focus(reading)
    ):
        topic, clause = "other", questions[-1]
    else:
        return
    inquiry = pb.Inquiry(topic=pb.InquiryTopic.ValueType(_TOPICS[topic]))
    for _, named in list(message.mentions(Named, clause))[:1]:
        inquiry.place.CopyFrom(reading.place(named))
    inquiry.tags.extend(tag for key in sorted(clause.keys("wish")) if (tag := key.partition(".")[2]) in TAGS)
    inquiry.tags.extend(sorted(clause.keys("inquiry_tag") - set(inquiry.tags)))
    if topic == "other" and inquiry.tags and clause.has("trip", "seeking"):
        inquiry.topic = pb.INQUIRY_TOPIC_SIGHTS
    reading.emit(f"inquiry: {topic}", clause.start, clause.end, IMPLIED, inquiry=inquiry)


def read_courtesy(reading: Reading) -> None:
    """A message that only thanks or greets, and so is answered in kind."""
    message = reading.message
    courtesies = message.of("courtesy")
    if not courtesies or reading.signals:
        return
    if sum(message.loose_words(clause, "courtesy", "glue", "answer") for clause in message.clauses) <= 3:
        hit = courtesies[-1]
        inquiry = pb.Inquiry(topic=pb.InquiryTopic.ValueType(_TOPICS[hit.key]))
        reading.emit(f"courtesy: {hit.key}", hit.start, hit.end, inquiry=inquiry)


def _only_focus(reading: Reading) -> bool:
    changes = (signal.destination.operation for signal in reading.signals if signal.HasField("destination"))
    return all(operation == pb.DESTINATION_OPERATION_FOCUS for operation in changes) and not reading.has_signal(
        "answer"
    )
