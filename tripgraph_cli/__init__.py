"""The `tripgraph` command."""
