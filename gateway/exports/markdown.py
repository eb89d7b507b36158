"""A trip as Markdown."""

import re

from gateway.exports.document import compose
from gateway.exports.templating import fill
from tripgraph.v1.conversation_pb2 import TripArchive

# What CommonMark or GitHub's flavour would take for markup, a bare link, or the start of a list.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#$@]|:(?=//)|(?<=www)\.|^[-+=]|^\d+[.)](?=\s|$)", re.IGNORECASE)


def to_markdown(archive: TripArchive, *, brief: bool) -> str:
    text = fill("trip.md", _escape, **vars(compose(archive, brief=brief)))
    return re.sub(r"\n{3,}", "\n\n", text).rstrip() + "\n"


def _escape(text: str) -> str:
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text)
