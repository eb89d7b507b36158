"""Full-text search over one collection's passages, ranked by BM25."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import log

from reasoning_service.planner.guides.passages import Passage
from reasoning_service.planner.guides.terms import is_language_neutral, text_terms

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
_LEAST_SHARE = 1 / 3  # of a question's terms, for a passage to count as an answer


class GuideIndex:
    def __init__(self, passages: Iterable[Passage]) -> None:
        self._passages = list(passages)
        self._postings: dict[str, dict[int, int]] = defaultdict(dict)
        self._lengths: list[int] = []
        for number, passage in enumerate(self._passages):
            terms = text_terms(f"{passage.title}\n{passage.title}\n{passage.text}")
            self._lengths.append(len(terms))
            for term, count in Counter(terms).items():
                self._postings[term][number] = count
        self._mean_length = max(sum(self._lengths) / max(len(self._lengths), 1), 1)

    def search(self, terms: set[str], place_id: str) -> Iterator[tuple[float, Passage]]:
        """The passages that may be shown for a place, each with its score, which is 0 unless it answers the terms.

        Advice for no place in particular comes only where it answers them.
        """
        scores = self._scores(terms)
        about: dict[tuple[tuple[str, ...], str], bool] = {}
        for number, passage in enumerate(self._passages):
            key = (passage.place_ids, passage.context if place_id.startswith("unverified/") else "")
            if key not in about:
                about[key] = bool(place_id) and passage.is_about(place_id)
            if about[key] or (number in scores and not passage.place_ids):
                yield scores.get(number, 0), passage

    def _scores(self, terms: set[str]) -> dict[int, float]:
        scores: dict[int, float] = defaultdict(float)
        matched: dict[int, int] = defaultdict(int)
        for term in sorted(terms & self._postings.keys()):
            postings = self._postings[term]
            rarity = log(1 + (len(self._passages) - len(postings) + 0.5) / (len(postings) + 0.5))
            for number, count in postings.items():
                length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * self._lengths[number] / self._mean_length
                scores[number] += rarity * count * (_SATURATION + 1) / (count + _SATURATION * length)
                # A topic or a sight is all that a question and a guide in two languages can share.
                matched[number] += 3 if is_language_neutral(term) else 1
        return {number: score for number, score in scores.items() if matched[number] >= _LEAST_SHARE * len(terms)}
