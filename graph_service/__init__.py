"""Slots and graph in, new graph out."""
