"""Which places a trip visits, in which order and for how long, where the traveller left that open."""

from tripgraph.routes.proposal import as_choice, propose_route
from tripgraph.routes.route import Route, key_day_number, route_of
from tripgraph.routes.stops import Stop

__all__ = ["Route", "Stop", "as_choice", "key_day_number", "propose_route", "route_of"]
