"""What a definition means: its views, combinations, prompts and limits. Nothing here stores or calls anything."""
