"""Records as JSON, and the files that they are read from."""
