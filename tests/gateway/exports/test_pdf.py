import asyncio
import io
import re
import socket
import subprocess
import sys

import psutil
import pylopdf_fonts_zh_cn
import pytest
import pytest_asyncio
from pypdf import PdfReader

from gateway.exports.pdf import PdfRenderer, diagnose
from tests.gateway.exports.trips import GRAPH, PARTS, entry, italy, saying_everywhere
from tests.support.programs import require_program
from tripgraph.errors import DeadlineExceededError, FailedPreconditionError
from tripgraph.settings import Settings
from tripgraph.v1.conversation_pb2 import TripArchive
from tripgraph.v1.itinerary_pb2 import ITEM_KIND_TRAVEL

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def renderer(tmp_path_factory):
    """A warm renderer on a machine with no fonts."""
    folder = tmp_path_factory.mktemp("fonts")
    (folder / "fonts.conf").write_text(f"<fontconfig><cachedir>{folder}</cachedir></fontconfig>")
    shared = PdfRenderer(Settings(home=folder), warm_seconds=600)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FONTCONFIG_FILE", str(folder / "fonts.conf"))
        await shared.render(TripArchive(), "", brief=True)
    yield shared
    await shared.close()


@pytest_asyncio.fixture(loop_scope="module")
async def make_renderer(settings):
    made = []

    def make(warm_seconds=30, **changes):
        made.append(PdfRenderer(settings.model_copy(update=changes), warm_seconds))
        return made[-1]

    yield make
    for each in made:
        await each.close()


def pages(pdf):
    return PdfReader(io.BytesIO(pdf)).pages


def text_of(pdf):
    return "".join("".join(page.extract_text().split()) for page in pages(pdf))


def fonts_of(pdf):
    return {font["/BaseFont"] for page in pages(pdf) for font in map(_resolved, page["/Resources"]["/Font"].values())}


def _resolved(reference):
    return reference.get_object()


def ink(pdf):
    """The first page as a picture."""
    command = [require_program("pdftoppm"), "-r", "40", "-l", "1", "-gray"]
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout


def workers(parent=None):
    children = psutil.Process(parent).children()
    return {child for child in children if child.status() != "zombie" and "gateway.exports.worker" in child.cmdline()}


async def until_gone(process):
    async with asyncio.timeout(30):
        while process.is_running() and process.status() != "zombie":  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@pytest.mark.parametrize("language", PARTS)
async def test_both_forms_have_the_six_parts_and_the_full_one_has_the_graph(renderer, language):
    full, brief = [await renderer.render(italy(language), GRAPH, brief=form) for form in (False, True)]
    for pdf in (full, brief):
        [parts] = [item for item in PdfReader(io.BytesIO(pdf)).outline if isinstance(item, list)]
        assert [part.title for part in parts if not isinstance(part, list)] == PARTS[language]
        assert "1,200" in text_of(pdf) and "×8" in text_of(pdf) and "9,600" in text_of(pdf)
    assert "GoalNode目标" in text_of(full)
    assert len(pages(brief)) <= 2 < len(pages(full))


@pytest.mark.parametrize("titles", [("意大利", "西班牙"), ("서울", "부산")])
async def test_chinese_and_korean_are_drawn_with_no_system_font(renderer, titles):
    pictures = set()
    for title in titles:
        archive = TripArchive(conversation={"title": title})
        pictures.add(ink(await renderer.render(archive, "", brief=True)))
    assert len(pictures) == 2  # Empty boxes would look alike.


async def test_an_emoji_that_no_font_has_is_named(renderer):
    text = text_of(await renderer.render(saying_everywhere("명동 🌸 🇮🇹"), GRAPH, brief=False))
    assert "명동[cherryblossom]IT" in text


async def test_markup_stays_text_and_nothing_is_fetched(renderer, tmp_path):
    private = tmp_path / "private.svg"
    private.write_text('<svg xmlns="http://www.w3.org/2000/svg"><text y="20">PrivateWords</text></svg>')
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a"
        markup = f'"></title><img src="{url}"><link rel="attachment" href="{private.as_uri()}">'
        images = "".join(f'<image href="{link}" width="200" height="50"/>' for link in (url, private.as_uri()))
        pdf = await renderer.render(saying_everywhere(markup), GRAPH.replace("</svg>", f"{images}</svg>"), brief=False)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert markup.replace(" ", "") in text_of(pdf)
    assert "PrivateWords" not in text_of(pdf) and not PdfReader(io.BytesIO(pdf)).attachments


async def test_a_note_of_several_pages_is_printed_to_its_end(renderer):
    archive = italy(days=3)
    note = "Remember the umbrella, 别忘了带伞。 " * 300 + "x" * 400 + "\nTheLastWords"
    archive.conversation.state.annotations.notes.add(key="note:1", text=note)
    pdf = await renderer.render(archive, GRAPH, brief=False)
    assert len(pages(pdf)) >= 5 and "TheLastWords" in text_of(pdf)


async def test_a_trip_of_a_thousand_turns_lists_its_latest_entries_and_counts_the_rest(renderer):
    archive = italy(days=3)
    for turn in range(10, 1010):
        archive.turns.add(version=turn, text=f"Spent 5 on snack{turn}")
        archive.ledger.add(**entry(f"{turn}-1", "EXPENSE_COMMIT", "5", f"snack{turn}"))
    text = text_of(await renderer.render(archive, GRAPH, brief=False))
    assert "Snack1009" in text and "506earlierentries" in text


async def test_calls_at_once_each_get_their_own_document(renderer):
    titles = ["Alpha", "Beta", "Gamma"]
    calls = [renderer.render(TripArchive(conversation={"title": title}), "", brief=True) for title in titles]
    assert all(title in text_of(pdf) for title, pdf in zip(titles, await asyncio.gather(*calls), strict=True))


async def test_the_font_setting_is_honoured(make_renderer):
    pdf = await make_renderer(pdf_font_path=pylopdf_fonts_zh_cn.serif_path()).render(italy("zh", 3), GRAPH, brief=False)
    assert all("Chosen" in name for name in fonts_of(pdf))


@pytest.mark.parametrize(("content", "cause"), [(None, "cannot be read"), (b"words", "not a font")])
async def test_a_wrong_font_is_refused_with_the_cause(make_renderer, tmp_path, content, cause):
    if content:
        (tmp_path / "font.ttf").write_bytes(content)
    with pytest.raises(FailedPreconditionError, match=f"{cause}.*TRIPGRAPH_PDF_FONT_PATH"):
        await make_renderer(pdf_font_path=tmp_path / "font.ttf").render(italy(), GRAPH, brief=True)


async def test_without_pango_export_and_doctor_say_how_to_get_it(make_renderer, settings, tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library libpango-1.0-0')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(FailedPreconditionError, match="apt install libpango"):
        await make_renderer().render(italy(), GRAPH, brief=True)
    libraries, _, font = diagnose(settings.model_copy(update={"pdf_font_path": tmp_path / "gone.ttf"}))
    assert not libraries.fine and "apt install libpango" in libraries.mend
    assert not font.fine and "TRIPGRAPH_PDF_FONT_PATH" in font.mend


async def test_the_doctor_finds_a_working_machine_fine(settings):
    assert all(finding.fine for finding in diagnose(settings) if finding.required)


async def test_the_time_limit_ends_the_worker(make_renderer):
    before, hasty = workers(), make_renderer(pdf_timeout_seconds=0.05)
    with pytest.raises(DeadlineExceededError, match="TRIPGRAPH_PDF_TIMEOUT_SECONDS"):
        await hasty.render(italy(), GRAPH, brief=False)
    await hasty.close()
    assert workers() == before


async def test_the_worker_runs_at_low_priority_and_ends_when_idle(make_renderer):
    before, cooling = workers(), make_renderer(warm_seconds=0.2)
    await cooling.render(TripArchive(), "", brief=True)
    [worker] = workers() - before
    assert worker.nice() > psutil.Process().nice() or worker.nice() == 19
    await until_gone(worker)
    assert (await cooling.render(TripArchive(), "", brief=True)).startswith(b"%PDF")


_PARENT = """
import asyncio, sys
from gateway.exports.pdf import PdfRenderer, Settings, TripArchive
async def main():
    await PdfRenderer(Settings(home="unused")).render(TripArchive(), "", brief=True)
    print("weasyprint" in sys.modules, flush=True)
    await asyncio.sleep(600)
asyncio.run(main())
"""


async def test_weasyprint_stays_out_of_the_server_and_its_worker_dies_with_it(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", _PARENT, stdout=subprocess.PIPE)
    try:
        assert await parent.stdout.readline() == b"False\n"
        [worker] = workers(parent.pid)
    finally:
        parent.kill()
        await parent.wait()
    await until_gone(worker)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("days", "has_bar"), [(1, False), (3, True)])
async def test_the_overview_has_a_bar_only_where_cities_share_the_days(renderer, days, has_bar):
    archive = italy(days=days)
    archive.ClearField("ledger")
    archive.conversation.state.ClearField("budget")
    pdf = await renderer.render(archive, "", brief=True)
    # A stay's part of the bar is the only box that is 4 mm high, which is 15.1 CSS pixels.
    parts = re.findall(rb" 15\.11\d+ re\b", pages(pdf)[0].get_contents().get_data())
    assert bool(parts) == has_bar


async def test_a_journeys_hours_and_distance_share_a_line(renderer):
    archive = italy(days=3)
    archive.itinerary.days[0].items.add(kind=ITEM_KIND_TRAVEL, name="Rome → Pisa", hours=3.5, note="About 260 km.")
    assert "3.5h·About260km." in text_of(await renderer.render(archive, "", brief=False))
