"""The reasoning service's tables, and all SQL on them. Each function takes the connection of its transaction."""
