"""One message and the current state in, typed signals out."""
