"""What a machine needs in order to make PDFs, and how to get it."""

from dataclasses import dataclass
from pathlib import Path

INSTALL_PANGO = (
    "Install Pango: `sudo apt install libpango-1.0-0 libpangoft2-1.0-0` on Debian or Ubuntu, "
    "`sudo dnf install pango` on Fedora, `brew install pango` on macOS."
)
INSTALL_SUBSET = (
    "Install it: `sudo apt install libharfbuzz-subset0` on Debian or Ubuntu, "
    "`sudo dnf install harfbuzz` on Fedora, `brew install harfbuzz` on macOS."
)
NO_PANGO = f"PDFs need the Pango library, which is missing. {INSTALL_PANGO} The Markdown export works without it."
MEND_FONT = "Point TRIPGRAPH_PDF_FONT_PATH at a TTF, OTF or TTC file, or unset it to use the bundled font."


@dataclass(frozen=True)
class Finding:
    """One check of `tripgraph doctor`. `mend` is empty when all is fine. PDFs work without what is not `required`."""

    name: str
    fine: bool
    detail: str
    mend: str = ""
    required: bool = True


def font_problem(path: Path) -> str:
    """Why a font cannot be used, or "". WeasyPrint would pass over it in silence."""
    from fontTools.ttLib import TTFont, TTLibError

    try:
        with TTFont(path, fontNumber=0, lazy=True) as font:
            font.getBestCmap()
    except OSError as error:
        return f"The font {path} cannot be read: {error.strerror}."
    except (TTLibError, KeyError):
        return f"{path} is not a font."
    return ""
