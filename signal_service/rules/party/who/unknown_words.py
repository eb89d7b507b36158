"""Words that the vocabulary lacks, and whether they look like somebody's name."""

from signal_service import vocabulary
from signal_service.message import Message
from signal_service.text.tokens import SENTENCE_ENDS

# A word of the first tables may follow a name, and one of the others is a thing.
_AFTER_A_NAME = ("glue", "filler", "negation", "listing", "party_clause")
_NO_NAME = ("member", "item", "wish", "matter", "limit")
_CHINESE_NAME_LENGTHS = (2, 3)


def is_unknown_word(message: Message, at: int) -> bool:
    """Whether a token is an English word that is in none of the phrases about people and things."""
    token = message.tokens[at]
    if token.kinds or not (token.word.isascii() and token.word.isalpha()):
        return False
    return not _is_in(message, at, "person", *_AFTER_A_NAME, *_NO_NAME)


def is_capitalised(message: Message, at: int) -> bool:
    return message.said(at, at + 1).istitle()


def looks_like_name(message: Message, at: int) -> bool:
    """An unknown word that no dictionary has, or with a capital that opens no sentence."""
    if not is_unknown_word(message, at):
        return False
    is_marked = is_capitalised(message, at) and message.tokens[at - 1].word not in SENTENCE_ENDS
    return is_marked or not vocabulary.load().speller.knows(message.tokens[at].word)


def chinese_name_end(message: Message, start: int) -> int | None:
    """Where two or three characters that name nothing known come to an end, as 阿哲 does in 我跟阿哲去."""
    for end in range(start + 1, start + max(_CHINESE_NAME_LENGTHS) + 1):
        token = message.tokens[end - 1]
        if token.kinds or not token.is_chinese or _is_in(message, end - 1, *_NO_NAME) or _is_thing(message, end - 1):
            return None
        if message.tokens[end].kinds or _is_in(message, end, "party", *_AFTER_A_NAME):
            is_whole = end - start in _CHINESE_NAME_LENGTHS and not _is_in(message, start, *_AFTER_A_NAME)
            return end if is_whole else None
    return None


def _is_thing(message: Message, at: int) -> bool:
    return bool(message.roles("person", at) & {"thing", "ending"})


def _is_in(message: Message, at: int, *tables: str) -> bool:
    return any(message.roles(table, at) for table in tables)
