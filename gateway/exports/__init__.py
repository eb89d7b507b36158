"""A trip as a file to keep: PDF, Markdown, calendar and ledger CSV."""
