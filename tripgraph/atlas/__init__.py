"""The places of the world in Chinese and English: what they are called, where they lie, and where a text names them."""

from tripgraph.atlas.entry import WELL_KNOWN, Entry, Kind, NameMatch
from tripgraph.atlas.folding import fold
from tripgraph.atlas.gazetteer import Atlas
from tripgraph.atlas.loading import load
from tripgraph.atlas.spelling import Trust
from tripgraph.atlas.villages import VILLAGE_FAME

__all__ = ["VILLAGE_FAME", "WELL_KNOWN", "Atlas", "Entry", "Kind", "NameMatch", "Trust", "fold", "load"]
