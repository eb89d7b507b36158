"""The ordinary words of both languages, which names must be told from."""

import math
import re
from collections import defaultdict
from functools import cache
from itertools import product

from english_words import get_english_words_set
from wordfreq import top_n_list, zipf_frequency

from tools.atlas.curated import TABLES, sections
from tools.atlas.model import packaged_file
from tripgraph.atlas.spelling import Trust
from tripgraph.atlas.typos import TypoIndex

_PROPER_TAGS = ("ns", "nr", "nt", "nz")
_FREQUENT = 60
_COMMON_ENGLISH_WORDS = 30_000
_NOT_THE_PLACE = ("语", "话", "队", "籍", "币", "盾")  # 西班牙语, 广东话
_LISTED_WORD_COST = 4.0
_COUNTED_DAYS_COST = 3.3


@cache
def _dictionary() -> set[str]:
    return {word for word in get_english_words_set(["web2"]) if word.islower()}


def frequency(key: str) -> float:
    """On the Zipf scale: 3 is once in a million words, 4 ten times."""
    return float(zipf_frequency(key, "en" if key.isascii() else "zh"))


def false_typos(names: list[str]) -> list[str]:
    """English words that are one letter from one of these names, yet no slip: parks, diving, hungry."""
    typos = TypoIndex(names)
    words = top_n_list("en", _COMMON_ENGLISH_WORDS)
    return sorted(word for word in words if word.isascii() and word.isalpha() and typos.near(word))


def is_english_word(word: str) -> bool:
    stems = {word, word.removesuffix("s"), word.removesuffix("ing"), word.removesuffix("ed")}
    return frequency(word) >= 2.8 and not stems.isdisjoint(_dictionary())


@cache
def _chinese() -> dict[str, tuple[int, str]]:
    lines = packaged_file("jieba", "jieba/dict.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines)
    return {word: (int(count), tag) for word, count, tag in rows if re.fullmatch("[\u4e00-\u9fff]{1,4}", word)}


def chinese_count(word: str) -> int:
    """How often a word is used other than as a proper name, in some 60 million words."""
    count, tag = _chinese().get(word, (0, ""))
    return 0 if tag.startswith(_PROPER_TAGS) else count


def word_costs(trusts: dict[str, Trust]) -> dict[float, list[str]]:
    """The Chinese words that decide word edges, grouped by cost.

    A compound on a sure name (北京人, 游桂林) is left out, so that the name is found in it, unless the table lists it.
    """
    total = sum(count for count, _ in _chinese().values())
    costs = {}
    for word, (count, tag) in _chinese().items():
        parts = {word[start:end] for start in range(len(word)) for end in range(start + 2, len(word) + 1)} - {word}
        inside = {trusts[part] for part in parts if part in trusts}
        hides_name = Trust.WITH_CUE in inside and not tag.startswith(_PROPER_TAGS)
        if trusts.get(word[:-1]) is Trust.ALWAYS and word.endswith(_NOT_THE_PLACE):
            costs[word] = _LISTED_WORD_COST
        elif Trust.ALWAYS not in inside and (count >= _FREQUENT or hides_name):
            costs[word] = round(math.log10(total / max(count, 300 if hides_name else 1)), 1)
    for number, unit in product("一两二三四五六七八九十几半每", "天日晚"):
        costs[number + unit] = _COUNTED_DAYS_COST
    for heading, line in sections(TABLES / "chinese_words.txt"):
        for word in line.split():
            if heading == "words":
                costs[word] = _LISTED_WORD_COST
            else:
                del costs[word]
    groups = defaultdict(list)
    for word, cost in sorted(costs.items()):
        groups[cost].append(word)
    return groups
