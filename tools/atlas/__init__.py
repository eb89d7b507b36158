"""Builds the atlas's data file from public sources and the curated tables: `python -m tools.atlas.build`."""
