"""A user's edit of the graph, as the signals that make it part of the state."""

from graph_service.editing.translator import translate

__all__ = ["translate"]
