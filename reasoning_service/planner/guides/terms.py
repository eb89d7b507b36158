"""The terms by which English and Chinese text is searched."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tripgraph import atlas
from tripgraph.atlas import fold
from tripgraph.tags import TAGS

_WORD = re.compile(r"[\u3400-\u9fff]+|[^\W_\u3400-\u9fff]+")
_HAN = re.compile(r"[\u3400-\u9fff]")
_ENDING = re.compile(r"(?<=...)(ies|ing|ed|es|(?<!s)s|e|y)$")
_ENGLISH_FILLERS = frozenset(
    """a about an and any are as at be best but by can could do does for from get go good have how i if in is it its
    know like me much my need of on or our please recommend s see should so some t tell than that the their there they
    this to us visit want was we what when where which who why will with would you your""".split()  # noqa: SIM905
)
_CHINESE_FILLERS = re.compile(
    "有没有|有什么|是不是|要不要|需不需要|怎么样|什么|怎么|哪里|哪儿|哪些|如何|请问|可以|需要|推荐|我们|一下|那边|那里|应该|比较"
    "|[的了吗呢吧啊是在我你要去和有]"
)
# What travellers ask about, so that a question in one language finds a guide in the other.
_TOPICS = {
    "food": ("food eat restaurant dish dinner lunch", "美食 吃 餐厅 饭店"),
    "lodging": ("hotel hostel accommodation lodging", "酒店 住宿 民宿 住哪"),
    "metro": ("metro subway underground", "地铁"),
    "train": ("train rail", "火车 高铁 铁路 列车"),
    "bus": ("bus", "公交 巴士"),
    "taxi": ("taxi cab", "出租车 打车"),
    "airport": ("airport", "机场"),
    "ticket": ("ticket admission", "门票 车票 买票"),
    "booking": ("book reserve reservation", "预约 预订"),
    "visa": ("visa", "签证"),
    "tipping": ("tipping gratuity", "小费"),
    "cash": ("cash atm", "现金"),
    "weather": ("weather rain climate", "天气 下雨 气候"),
    "safety": ("safe safety pickpocket scam", "安全 小偷 骗局"),
    "wheelchair": ("wheelchair accessible", "轮椅 无障碍"),
    "children": ("kid child children", "孩子 带娃 儿童 亲子"),
    "temple": ("temple shrine church", "寺 神社 教堂"),
    "museum": ("museum gallery", "博物馆 美术馆"),
}
_NOT_PRACTICAL = ("food", "children", "temple", "museum")


def _stem(word: str) -> str:
    return _ENDING.sub("", word)


_ENGLISH_TOPICS = {_stem(tag): tag for tag in TAGS} | {
    _stem(word): topic for topic, (english, _) in _TOPICS.items() for word in english.split()
}
_CHINESE_TOPICS = {chinese: tag for tag, (_, chinese) in TAGS.items()} | {
    word: topic for topic, (_, chinese) in _TOPICS.items() for word in chinese.split()
}
_CHINESE_TOPIC = re.compile("|".join(sorted(_CHINESE_TOPICS, key=len, reverse=True)))


def topic_term(topic: str) -> str:
    return f"#{topic}"


def text_terms(text: str) -> list[str]:
    """Stems, Chinese characters singly and in pairs, and the language-neutral names of topics and sights."""
    folded = fold(text)
    venues = [match.entries[0].id for match in atlas.load().find(text) if match.entries[0].kind == "venue"]
    return [*_terms(folded), *_HAN.findall(folded), *venues]


def query_terms(text: str) -> set[str]:
    """The terms of a question, less its fillers and the names of towns, which filter and do not rank."""
    folded, venues = fold(text), set()
    for match in atlas.load().find(text):
        if match.entries[0].kind == "venue":
            venues.add(match.entries[0].id)
        elif not match.needs_cue:
            folded = folded[: match.start] + " " * (match.end - match.start) + folded[match.end :]
    return venues | set(_terms(_CHINESE_FILLERS.sub(" ", folded)))


def is_practical(title: str) -> bool:
    """Whether a title is about buses, visas or the like, and not about something to see."""
    terms = set(text_terms(title))
    names_a_sight = any("/" in term for term in terms)
    return not names_a_sight and any(topic_term(topic) in terms for topic in _TOPICS if topic not in _NOT_PRACTICAL)


def is_language_neutral(term: str) -> bool:
    return term.startswith("#") or "/" in term


def _terms(folded: str) -> Iterator[str]:
    for word in _WORD.findall(folded):
        if _HAN.match(word):
            yield from map("".join, pairwise(word)) if len(word) > 1 else word
            yield from (topic_term(_CHINESE_TOPICS[cue]) for cue in _CHINESE_TOPIC.findall(word))
        elif word not in _ENGLISH_FILLERS:
            yield (stem := _stem(word))
            if stem in _ENGLISH_TOPICS:
                yield topic_term(_ENGLISH_TOPICS[stem])
