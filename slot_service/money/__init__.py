"""The ledger and its totals."""
