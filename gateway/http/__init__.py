"""The HTTP side of the gateway, derived from the contracts."""
