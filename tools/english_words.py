"""Writes the English words that are never taken for typos, from Debian's wamerican-large and wbritish-large:

python -m tools.english_words /usr/share/dict/american-english-large /usr/share/dict/british-english-large
"""

import lzma
import sys
from itertools import groupby
from pathlib import Path

from signal_service.text.typos import DICTIONARY, SHORTEST, opening
from tripgraph.atlas import fold


def main(lists: list[str]) -> None:
    words = {fold(word) for path in lists for word in Path(path).read_text("utf-8").split()}
    kept = sorted(word for word in words if word.isalpha() and word.isascii() and len(word) >= SHORTEST)
    lines = (" ".join(group) + "\n" for _, group in groupby(kept, opening))
    DICTIONARY.write_bytes(lzma.compress("".join(lines).encode()))


if __name__ == "__main__":
    main(sys.argv[1:])
