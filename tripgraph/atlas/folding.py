"""Normalisation that keeps a text's length, so that a span of the folded text holds on the original."""

import unicodedata
from functools import cache

from opencc import OpenCC

# Letters that Unicode does not decompose, typographic apostrophes, and Japanese forms of characters in place names.
_SPECIAL = dict(zip("øłđðıħßæœþ’‘ʻʼ・•‧沢浜縄広", "olddihsaot''''···泽滨绳广", strict=True))
_LAST_CACHED = 0xFFFF


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Zs":
        return " "
    if "\uff01" <= character <= "\uffee" or "\uf900" <= character <= "\ufaff":
        character = unicodedata.normalize("NFKC", character)[0]
    if category == "Lo" and character >= "\u3400":
        character = _simplifier().convert(character)[0]
    character = character.lower()[0]
    base = unicodedata.normalize("NFD", character)[0]
    if base.isascii() and base.isalpha():
        return base
    return _SPECIAL.get(character, character)


class _Table(dict[int, str]):
    def __missing__(self, code: int) -> str:
        folded = _fold_character(chr(code))
        if code <= _LAST_CACHED:
            self[code] = folded
        return folded


_TABLE = _Table()


def fold(text: str) -> str:
    """Lower case, no accents, ASCII for full-width forms and simplified for traditional Chinese."""
    return text.lower() if text.isascii() else text.translate(_TABLE)
