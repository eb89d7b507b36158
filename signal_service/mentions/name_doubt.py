"""How much speaks against some words being a place, wherever they stand. `name_evidence` has what must outweigh it."""

from signal_service.mentions.name_candidates import Candidate, cue_words
from signal_service.mentions.spans import Words
from signal_service.text.typos import in_dictionary
from tripgraph.atlas import VILLAGE_FAME, Atlas, Trust, fold

# Under this fame, few travellers mean the place.
OBSCURE = 0.5
_TYPO, _UNKNOWN = 2, 5
# How like a word a name is: Flint or "ord" a little, Mobile or "sea" a lot.
_LIKENESS = {Trust.CAPITAL_WITH_CUE: 1, Trust.CODE: 2, Trust.CODE_WITH_CUE: 3, Trust.LOOKUP_ONLY: 3}
_SHORT, _LONG = 4, 7


def doubt(atlas: Atlas, words: Words, name: Candidate) -> int:
    if name.is_typo:
        return _TYPO
    if not name.entries:
        return _doubt_of_unknown(words, name)
    said = fold(words.said(name.start, name.end))
    likeness = _LIKENESS.get(atlas.trust(said) or Trust.WITH_CUE, 0)
    obscurity = 1 + (name.entries[0].fame < OBSCURE)
    if is_common(words, name):
        return obscurity + 2 + likeness // 2
    if " " in said:
        return obscurity + all(word in cue_words() for word in said.split()) + 2 * said.startswith("the ")
    return obscurity + likeness + _has_another_meaning(words, name, said)


def _doubt_of_unknown(words: Words, name: Candidate) -> int:
    """A short strange word is as often a person or a brand as a place."""
    if words.tokens[name.start].is_chinese:
        return _UNKNOWN - 2 * (name.end - name.start > 2 and words.ending("town_ending", name.end) is not None)
    return _UNKNOWN + (-1 if len(words.said(name.start, name.end)) >= _LONG else 1)


def is_common(words: Words, name: Candidate) -> bool:
    """Whether the name is also a word that talk of travel commonly holds."""
    if ordinary := words.starting("ordinary", name.start):
        return ordinary.end >= name.end
    is_obscure = bool(name.entries) and name.entries[0].fame < OBSCURE
    is_cue = fold(words.said(name.start, name.end)) in cue_words()
    return is_obscure and is_cue and not words.starting("given_name", name.start)


def _has_another_meaning(words: Words, name: Candidate, said: str) -> bool:
    """A village's name that is short, in the dictionary or one slip from a cue is seldom meant as the village."""
    if words.starting("given_name", name.start):
        return True
    is_village = name.entries[0].fame <= VILLAGE_FAME
    return is_village and (len(said) <= _SHORT or in_dictionary(said) or said != words.tokens[name.start].word)
