"""The state as slots: the nodes and edges that the graph is compiled from."""

from slot_service.slots.projection import project

__all__ = ["project"]
