"""The gateway's tables, and all SQL on them."""
