"""How names are keyed, and how far each can be trusted in running text. The build script shares these rules."""

import re
from enum import StrEnum

from tripgraph.atlas.folding import fold

HAN = re.compile("[\u3400-\u9fff]")
# A dotted abbreviation such as "d.c." is one word. Combining accents belong to their word.
WORD = re.compile(r"(?:[a-z]\.){1,3}[a-z](?![a-z0-9])\.?|[a-z0-9][a-z0-9\u0300-\u036f]*|&")
_MARKS = re.compile("[.\u0300-\u036f]")
_USUAL_FORM = {"saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft", "&": "and", "ko": "koh"}

SURE, CUED, NEVER = "y", "?", "-"


class Trust(StrEnum):
    """Whether a name is sure, needs a cue or is passed over, when typed in lower case, Capitalised and UPPER CASE."""

    ALWAYS = "yyy"  # Kyoto
    UNLESS_LOWER = "?yy"  # Turkey
    IF_UPPER = "??y"  # LA
    WITH_CUE = "???"  # Nice
    CAPITAL_WITH_CUE = "-??"  # Sandwich
    CODE = "--y"  # ORD
    CODE_WITH_CUE = "--?"  # SEA
    LOOKUP_ONLY = "---"  # Best

    def verdict(self, typed: str) -> str:
        if typed.isupper() or (typed[1:2] == "." and typed[2:3].isalpha()):
            return self[2]
        return self[0] if typed.islower() else self[1]


def word_key(word: str) -> str:
    if not word.isalnum():
        word = _MARKS.sub("", word)
    return _USUAL_FORM.get(word, word)


def name_key(name: str) -> str:
    """The form under which a name is stored: "Saint-Malo" and "St. Malo" are both "st malo"."""
    folded = fold(name)
    if HAN.search(folded):
        return "".join(folded.split())
    return " ".join(word_key(word) for word in WORD.findall(folded))


def name_keys(name: str) -> list[str]:
    """A name's key, then those of the ways people shorten it: without "the", apostrophes or middle dots."""
    bare = re.sub("^the ", "", fold(name))
    spellings = [name, re.sub("['·]", "", fold(name))]
    if " " in bare:
        spellings.append(bare)
    return [key for key in dict.fromkeys(map(name_key, spellings)) if key]
