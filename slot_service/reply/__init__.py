"""What a turn tells the traveller: its changes, its one question, its statement and the summary."""
