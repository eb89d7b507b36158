"""Users' own guides: collections whose name starts with "guide", searched in full text and filtered by place."""

from reasoning_service.planner.guides.library import Library
from reasoning_service.planner.guides.passages import Passage

__all__ = ["Library", "Passage"]
