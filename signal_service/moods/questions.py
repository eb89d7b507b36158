"""Tells questions, with or without their mark, from polite requests and timid answers."""

from signal_service.message import Clause, Message
from signal_service.reading import Reading

_NOT = frozenset("不唔没冇")


def mark_questions(reading: Reading) -> None:
    message = reading.message
    marked = {clause.sentence for clause in message.clauses if clause.closer == "?"}
    requested = False
    for clause in message.clauses:
        before = message.beside(clause, -1)
        worded = _is_worded_as_question(message, clause)
        requested = _is_request(reading, clause) or (requested and before is not None and not worded)
        if requested or clause.has("mood", "intent"):
            clause.question = not requested and _asks_before_stating(clause)
        elif worded or _guesses_the_answer(reading, clause):
            clause.question = True
        elif clause.closer == "?":
            # When something was asked, "five days?" is a timid answer.
            clause.question = not (reading.asked and not message.loose_words(clause))
        elif before and before.question:
            clause.question = clause.sentence in marked or clause.has("link", "or")
        if before and _puts_in_question(reading, clause, before):
            before.question = True
        if clause.has("take_up"):
            _take_up(message, clause)


def _is_worded_as_question(message: Message, clause: Clause) -> bool:
    """The label of a form's field asks nothing: 去哪：西安, 【去哪】西安."""
    if clause.closer == "»" or (clause.has("field") and clause.closer != "?"):
        return False
    if _is_relative(message, clause):
        return False
    return clause.has("mood", "question", "tag") or _offers_yes_or_no(message, clause)


def _is_relative(message: Message, clause: Clause) -> bool:
    """ "Who" after a person and a comma tells more of that person."""
    before = message.beside(clause, -1)
    is_about_them = before is not None and any(hit.end == before.end for hit in before.of("member"))
    return is_about_them and message.tokens[clause.start].word == "who" and clause.closer != "?"


def _is_request(reading: Reading, clause: Clause) -> bool:
    """A question that names a change asks for it, unless it only weighs it up: "is it cheaper to make it 5?"."""
    orders = clause.has("order") and not clause.has("weighing")
    answers = clause.has("follow_on") or (bool(reading.asked) and clause.has("sounding"))
    return orders or clause.has("mood", "request") or (reading.foreign and answers)


def _take_up(message: Message, order: Clause) -> None:
    for clause in reversed(message.clauses[max(order.index - 3, 0) : order.index]):
        if not clause.question:
            break
        clause.question, clause.aside = False, ""


def _offers_yes_or_no(message: Message, clause: Clause) -> bool:
    """Chinese asks by saying a word with and without its "not": 挤不挤, 用唔用. But 不够不够 only insists."""
    words = [token.word for token in message.tokens[clause.start : clause.end]]
    runs = zip(["", *words], words, words[1:], words[2:], strict=False)
    offers = any(middle in _NOT and first == last != middle != before for before, first, middle, last in runs)
    return offers and not clause.has("regardless")


def _asks_before_stating(clause: Clause) -> bool:
    """In "what do I need to see?" the asking comes first; in 想去成都玩三天有什么推荐 the wish does."""
    questions, wishes = clause.of("mood", "question"), clause.of("mood", "intent")
    return bool(questions) and questions[0].start < wishes[0].start


def _guesses_the_answer(reading: Reading, clause: Clause) -> bool:
    """As the figure in "how long is the wait, six weeks" does."""
    message = reading.message
    if not (clause.index and reading.places) or reading.foreign or clause.has("mood", "correction", "contrast"):
        return False
    before = message.clauses[clause.index - 1]
    return before.question and before.closer != "?" and not message.loose_words(clause, "link")


def _puts_in_question(reading: Reading, tag: Clause, before: Clause) -> bool:
    """ "Right?" makes a question of what it follows, and "is that normal?" of what nobody is said to do or have."""
    if before.has("mood", "intent") or before.has("order"):
        return False
    if tag.question and reading.message.tokens[before.start].word == "or":
        return True  # Or Langkawi, which is cheaper?
    if tag.has("mood", "tag"):
        return not reading.message.loose_words(tag, "mood")
    is_ours = before.subject or before.has("tense", "past") or before.has("money", "budget", "paid", "booked")
    return tag.has("asks_opinion") and bool(reading.places) and not reading.foreign and not is_ours
