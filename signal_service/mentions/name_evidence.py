"""Whether a name that is obscure, unknown, a word or a given name is a place here: its cues must outweigh its doubt."""

from collections.abc import Sequence
from itertools import pairwise

from signal_service.mentions.name_candidates import Candidate
from signal_service.mentions.name_doubt import OBSCURE, doubt, is_common
from signal_service.mentions.spans import Words
from signal_service.text.tokens import EDGE, SENTENCE_ENDS
from tripgraph.atlas import VILLAGE_FAME, Atlas, Entry

_CUE_WEIGHTS = {"strong": 3, "plain": 2, "toward": 1, "weak": 1, "against": -2}
_MOST_NEIGHBOURS = 20


class NameEvidence:
    def __init__(self, atlas: Atlas, words: Words, known: frozenset[str], place_asked: bool) -> None:
        self._atlas, self._words, self._known, self._place_asked = atlas, words, known, place_asked
        self._tokens = words.tokens

    def borne_out(self, names: Sequence[Candidate]) -> list[Candidate]:
        """The names that have cues enough. Standing in a list or a route beside one that has is a cue."""
        sure = [name.entries[0].id for name in names[:_MOST_NEIGHBOURS] if name.is_sure and name.entries]
        margins = [0 if name.is_sure else self._margin(name, sure) for name in names]
        kept = [margin >= 0 for margin in margins]
        pairs = [at for at, (first, second) in enumerate(pairwise(names)) if self._are_listed(first, second)]
        for at in pairs + pairs[::-1]:
            if kept[at] != kept[at + 1] and margins[weaker := at + kept[at]] + _worth_of_list(names[weaker]) >= 0:
                kept[weaker] = True
        return [name for name, keep in zip(names, kept, strict=True) if keep]

    def _are_listed(self, first: Candidate, second: Candidate) -> bool:
        link = self._words.starting("name_link", first.end)
        runs_on = first.end == second.start and bool(first.entries and second.entries)
        return runs_on or (link is not None and link.end == second.start)

    def _margin(self, name: Candidate, sure: Sequence[str]) -> int:
        """By how much the cues outweigh the doubt. `sure` holds the ids of the message's other places."""
        common, against = is_common(self._words, name), doubt(self._atlas, self._words, name)
        is_english = not self._tokens[name.start].is_chinese
        cues = self._cue_words(name) + self._standing_alone(name, common)
        if name.entries and (cues > 0 or against == 1) and not (common and name.entries[0].fame < OBSCURE):
            cues += self._nearness(name.entries, self._known.union(sure) if is_english else self._known)
        if any(entry.id in self._known for entry in name.entries):
            cues += 1 if common and self._words.said(name.start, name.end).islower() else max(against, 3)
        if is_english:
            is_sought = not self._known and not sure and not common
            cues += is_sought + self._framing(name, common) + self._is_capitalised(name.start) * (1 + common)
        return cues - self._running_on(name, common) - 2 * self._is_stray(name, sure) - against

    def _is_stray(self, name: Candidate, sure: Sequence[str]) -> bool:
        """Beside sure places, an unknown name or a far one that no verb leads to: "Munich for Oktoberfest"."""
        before = self._words.ending("name_before", name.start)
        if not sure or (before is not None and before.key in ("strong", "plain")):
            return False
        if name.entries and self._tokens[name.start].is_chinese:
            is_abroad = not name.entries[0].id.startswith("cn/")
            return is_abroad and all(id.startswith("cn/") for id in sure) and not self._cue_words(name)
        if not name.entries:
            after = self._words.starting("name_after", name.end)
            return after is None or after.key == "weak"
        return name.entries[0].fame <= VILLAGE_FAME and not self._nearness(name.entries, frozenset(sure))

    def _cue_words(self, name: Candidate) -> int:
        cues = (self._words.ending("name_before", name.start), self._words.starting("name_after", name.end))
        return sum(_CUE_WEIGHTS[cue.key] for cue in cues if cue)

    def _framing(self, name: Candidate, common: bool) -> int:
        """A cue counts for more where the words end as a name does, and most where they end the clause."""
        if common or self._cue_words(name) <= 0 or not self._is_closed(name.end):
            return 0
        before = self._words.ending("name_before", name.start)
        if before is None or self._tokens[name.end].kinds != EDGE:
            return 1
        return 1 + (before.key == "strong" or (before.key == "plain" and self._tokens[before.start - 1].kinds == EDGE))

    def _is_closed(self, end: int) -> bool:
        words = self._words
        return bool(self._tokens[end].kinds or words.starting("name_after", end) or words.starting("name_end", end))

    def _standing_alone(self, name: Candidate, common: bool) -> int:
        """A name that is a clause answers "where?", and a first word opens a trip. Later on, "Nice!" is only praise."""
        before = self._words.ending("name_lead", name.start)
        opens = self._tokens[name.start - 1].kinds == EDGE or before is not None
        if not opens or self._tokens[name.end].kinds != EDGE:
            is_person = self._words.starting("given_name", name.start) is not None
            return opens and not self._known and not is_person and (name.start == 1 or not common)
        if self._place_asked:
            return 3 + (not name.entries and self._words.said(name.start, name.end).istitle())
        heads_figures = not self._known and self._tokens[name.end].word in ",." and self._has_figure_after(name.end)
        return (not self._known) + (not common) + heads_figures

    def _has_figure_after(self, end: int) -> bool:
        return any(token.number for token in self._tokens[end : end + 4])

    def _nearness(self, entries: Sequence[Entry], ids: frozenset[str]) -> int:
        """A place within the trip's counts most, then one of its country. China is too large for that to tell much."""
        if any(self._atlas.contains(id, entry.id) for id in ids for entry in entries[:4]):
            return 2
        countries = {id.partition("/")[0] for id in ids}
        country = entries[0].id.partition("/")[0]
        if country == "cn":
            return -(bool(countries) and country not in countries and entries[0].fame < OBSCURE)
        return any(entry.id.partition("/")[0] in countries for entry in entries[:4])

    def _is_capitalised(self, at: int) -> bool:
        """The capital that opens a sentence tells nothing."""
        return self._words.text[self._tokens[at].start].isupper() and self._tokens[at - 1].word not in SENTENCE_ENDS

    def _running_on(self, name: Candidate, common: bool) -> int:
        """What the next word takes away, where the name seems to be only a part: "split the bill", "York Hotel"."""
        words, end, following = self._words, name.end, self._tokens[name.end]
        if following.kinds == EDGE or words.starting("name_after", end) or words.starting("name_end", end):
            return 0
        if words.starting("not_a_town", end) and (following.is_chinese or self._is_capitalised(end)):
            return 3
        if self._is_capitalised(name.start):
            return 0
        if common:
            return 2
        return following.is_chinese and not (following.kinds or words.starting("ordinary", end))


def _worth_of_list(name: Candidate) -> int:
    """People are listed beside places too, so it tells less of a name that the atlas lacks."""
    return 2 if name.entries else 1
