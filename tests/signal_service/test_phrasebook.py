import pytest

from signal_service.text import phrasebook
from signal_service.text.phrasebook import Phrasebook
from signal_service.text.phrases import parse
from signal_service.text.tokens import tokenise

NAMED = {"meal": parse("lunch|dinner|tea|high tea|breakfast|brunch", str.split, {})}
PHRASES = {
    ("money", "paid"): "paid [for|on|at|towards|toward] [the] <meal>",
    ("money", "none"): "paid for the tea party",
    ("mood", "wish"): "want ~ <meal>",
}


def found(book, text):
    return [(hit.key, hit.start, hit.end) for hit in book.scan(tokenise(text, {}))]


@pytest.mark.parametrize("most_moves", [1, 1000], ids=["forgetful", "roomy"])
def test_phrases_are_found_whatever_is_remembered(monkeypatch, most_moves):
    monkeypatch.setattr(phrasebook, "_MOST_MOVES", most_moves)
    book = Phrasebook({label: parse(phrase, str.split, NAMED) for label, phrase in PHRASES.items()})
    for _ in range(2):
        assert found(book, "we paid lunch") == [("paid", 1, 3)]
        assert found(book, "paid for the high tea") == [("paid", 0, 5)]
        assert found(book, "paid for the tea party") == []
        assert found(book, "want the very best dinner") == [("wish", 0, 5)]
        assert found(book, "want the very very best dinner") == []
