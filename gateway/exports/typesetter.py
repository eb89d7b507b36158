"""Sets a trip's document with WeasyPrint. Only the worker process imports this module."""

import html
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pylopdf_fonts_ko
import pylopdf_fonts_zh_cn
from weasyprint import CSS, HTML
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher, URLFetcherResponse

from gateway.exports.document import compose
from gateway.exports.templating import fill, read_template
from tripgraph.v1.conversation_pb2 import TripArchive

_GRAPH_URL = "tripgraph:graph"
_GRAPH_FONTS = "Chosen, TripSans, TripKorean, sans-serif"
# A drawing that is wider than this many pixels, and wider than it is tall, gets a landscape page.
_PORTRAIT_WIDTH = 1200
# Joiners, variation selectors and skin tones, which mean nothing without the emoji's picture.
_EMOJI_MODIFIERS = "\u200d\ufe0f\U0001f3fb-\U0001f3ff"


@dataclass(frozen=True)
class _Figure:
    svg: str
    shape: str
    url: str = _GRAPH_URL


class _Given(URLFetcher):  # type: ignore[misc]
    """Answers with the resources that it was given, and reaches no file and no host."""

    def __init__(self, resources: dict[str, bytes]) -> None:
        super().__init__()
        self._resources = resources

    def fetch(self, url: str, headers: object = None) -> URLFetcherResponse:
        if url not in self._resources:
            raise ValueError("The renderer fetches nothing.")
        kind = "image/svg+xml" if url == _GRAPH_URL else "application/octet-stream"
        return URLFetcherResponse(url, self._resources[url], {"Content-Type": kind})


class Typesetter:
    """Holds the fonts and the style sheet, which cost more to load than a document does to set."""

    def __init__(self, chosen_font: Path | None) -> None:
        faces = {
            "TripSans": pylopdf_fonts_zh_cn.sans_path(),
            "TripSerif": pylopdf_fonts_zh_cn.serif_path(),
            "TripKorean": pylopdf_fonts_ko.sans_path(),
            **({"Chosen": chosen_font} if chosen_font else {}),
        }
        rules = "".join(f"@font-face {{ font-family: {name}; src: url(tripgraph:{name}) }}" for name in faces)
        self._fonts = FontConfiguration()
        self._style = CSS(
            string=rules + read_template("trip.css"),
            font_config=self._fonts,
            url_fetcher=_Given({f"tripgraph:{name}": path.read_bytes() for name, path in faces.items()}),
        )

    def render(self, archive: TripArchive, graph_svg: str, *, brief: bool) -> bytes:
        graph = _figure(graph_svg) if graph_svg and not brief and len(archive.conversation.graph.nodes) > 1 else None
        page = fill("trip.html", html.escape, graph=graph, **vars(compose(archive, brief=brief)))
        svg = graph.svg if graph else ""
        pdf, undrawn = self._write(page, svg)
        if undrawn:
            pdf, _ = self._write(_spell_out(page, undrawn), _spell_out(svg, dict.fromkeys(undrawn, "")))
        return pdf

    def _write(self, page: str, svg: str) -> tuple[bytes, dict[str, str]]:
        """The PDF, and the symbols in it that no font could draw, each with its name."""
        source = HTML(string=page, url_fetcher=_Given({_GRAPH_URL: svg.encode()}))
        document = source.render(stylesheets=[self._style], font_config=self._fonts)
        pdf: bytes = document.write_pdf()
        missing = {chr(code) for font in document.fonts.values() for code in font.missing}
        return pdf, {symbol: _name(symbol) for symbol in missing if unicodedata.category(symbol) in ("So", "Sk", "Cn")}


def _name(symbol: str) -> str:
    """A flag is two letters, and comes out as its country's code."""
    name = unicodedata.name(symbol, "emoji")
    return name[-1] if name.startswith("REGIONAL INDICATOR") else f"[{name.lower()}]"


def _spell_out(text: str, names: dict[str, str]) -> str:
    return re.sub(f"[{_EMOJI_MODIFIERS}]", "", text).translate(str.maketrans(names))


def _figure(svg: str) -> _Figure:
    """The graph in the document's fonts."""
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        element.attrib.pop("font-family", None)
    root.set("font-family", _GRAPH_FONTS)
    width, height = map(float, root.get("viewBox", "0 0 1 1").split()[2:])
    shape = "wide" if width > max(_PORTRAIT_WIDTH, height) else "tall"
    return _Figure(ElementTree.tostring(root, encoding="unicode"), shape)
