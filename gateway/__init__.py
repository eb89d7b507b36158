"""The public API: conversations, the turn, the HTTP bridge, the web page and exports."""
