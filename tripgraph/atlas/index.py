"""The table from names to places."""

from collections.abc import Sequence

from tripgraph.atlas.spelling import Trust


class NameIndex:
    """Keys with their trust and the ids of their bearers. Rows stay packed as "TRUST ID ID..." until asked for."""

    def __init__(self, rows: dict[str, str]) -> None:
        self.rows = rows
        # The longest name under each opening, so that most positions in a text cost one failed look-up.
        self.most_characters: dict[str, int] = {}
        self.most_words: dict[str, int] = {}
        for key in rows:
            self._note_opening(key)

    def trust(self, key: str) -> Trust:
        return Trust(self.rows[key][:3])

    def ids(self, key: str) -> list[str]:
        return self.rows.get(key, "").split()[1:]

    def put(self, key: str, trust: Trust, ids: Sequence[str]) -> None:
        self.rows[key] = " ".join((trust, *ids))
        self._note_opening(key)

    def _note_opening(self, key: str) -> None:
        if not key.isascii():
            if len(key) > self.most_characters.get(key[:2], 1):
                self.most_characters[key[:2]] = len(key)
        elif " " in key:
            words = key.split(" ")
            if len(words) > self.most_words.get(words[0], 1):
                self.most_words[words[0]] = len(words)
