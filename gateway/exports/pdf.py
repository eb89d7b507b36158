"""A trip as a PDF. WeasyPrint is large and holds the interpreter, so it runs in a worker process."""

import asyncio
import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

from gateway.exports.frames import HEADER, Kind, frame
from gateway.exports.requirements import INSTALL_PANGO, INSTALL_SUBSET, MEND_FONT, Finding, font_problem
from tripgraph.errors import DeadlineExceededError, FailedPreconditionError, TripgraphError
from tripgraph.settings import Settings
from tripgraph.v1.conversation_pb2 import TripArchive

WARM_SECONDS = 30.0
_PYTHON = (sys.executable, "-P")
_PROBE = "from weasyprint.text import ffi; print(bool(ffi.harfbuzz_subset))"


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process, scratch: tempfile.TemporaryDirectory[str]) -> None:
        self.process, self._scratch = process, scratch

    @classmethod
    async def start(cls, font: Path | None) -> "_Worker":
        scratch = tempfile.TemporaryDirectory(prefix="tripgraph-pdf-", ignore_cleanup_errors=True)
        command = [*_PYTHON, "-m", "gateway.exports.worker", scratch.name, *([str(font)] if font else [])]
        # In a session of its own, it leaves Ctrl-C to the server, which then closes it.
        pipe = subprocess.PIPE
        return cls(
            await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, start_new_session=True), scratch
        )

    async def ask(self, request: bytes) -> bytes:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(request)
        try:
            kind, length = HEADER.unpack(await self.process.stdout.readexactly(HEADER.size))
            body = await self.process.stdout.readexactly(length)
        except asyncio.IncompleteReadError:
            raise TripgraphError("The PDF renderer stopped unexpectedly. The server's log has the cause.") from None
        if kind == Kind.REFUSAL:
            raise FailedPreconditionError(body.decode())
        return body

    async def end(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self.process.kill()
        await self.process.communicate()
        await asyncio.to_thread(self._scratch.cleanup)


class PdfRenderer:
    """Makes one PDF at a time. The worker starts when it is needed, and ends after `warm_seconds` without work."""

    def __init__(self, settings: Settings, warm_seconds: float = WARM_SECONDS) -> None:
        self._font, self._timeout = _chosen_font(settings), settings.pdf_timeout_seconds
        self._warm_seconds = warm_seconds
        self._turn = asyncio.Lock()
        self._worker: _Worker | None = None
        self._cooling: asyncio.TimerHandle | None = None
        self._endings: set[asyncio.Task[None]] = set()

    async def render(self, archive: TripArchive, graph_svg: str, *, brief: bool) -> bytes:
        """The time limit covers the wait behind other PDFs too."""
        trip = await asyncio.to_thread(archive.SerializeToString)
        request = frame(Kind.GRAPH, graph_svg.encode()) + frame(Kind.BRIEF if brief else Kind.FULL, trip)
        try:
            async with asyncio.timeout(self._timeout), self._turn:
                return await self._ask(request)
        except TimeoutError:
            raise DeadlineExceededError(
                f"The PDF was not ready in {self._timeout:g} s. "
                "Try the brief form, or raise TRIPGRAPH_PDF_TIMEOUT_SECONDS."
            ) from None

    async def close(self) -> None:
        self._dismiss()
        await asyncio.gather(*self._endings)

    async def _ask(self, request: bytes) -> bytes:
        if self._cooling:
            self._cooling.cancel()
        if self._worker and self._worker.process.returncode is not None:
            self._dismiss()
        self._worker = self._worker or await _Worker.start(self._font)
        try:
            pdf = await self._worker.ask(request)
        except BaseException:
            # Also when the caller has gone: an answer still to come must not reach the next one.
            self._dismiss()
            raise
        self._cooling = asyncio.get_running_loop().call_later(self._warm_seconds, self._dismiss)
        return pdf

    def _dismiss(self) -> None:
        if self._cooling:
            self._cooling.cancel()
        if self._worker:
            ending = asyncio.create_task(self._worker.end())
            self._endings.add(ending)
            ending.add_done_callback(self._endings.discard)
            self._worker = None


def diagnose(settings: Settings) -> list[Finding]:
    """The PDF libraries, libharfbuzz-subset and the font. It blocks while another process loads WeasyPrint."""
    probe = subprocess.run([*_PYTHON, "-c", _PROBE], capture_output=True, text=True, check=False)
    if probe.returncode:
        findings = [Finding("PDF libraries", False, "WeasyPrint cannot load Pango.", INSTALL_PANGO)]
    else:
        findings = [Finding("PDF libraries", True, "WeasyPrint and Pango load.")]
    if probe.stdout.strip() == "True":
        findings.append(Finding("libharfbuzz-subset", True, "It is installed.", required=False))
    else:
        slower = "It is missing, which makes PDFs several times slower."
        findings.append(Finding("libharfbuzz-subset", False, slower, INSTALL_SUBSET, required=False))
    font = _chosen_font(settings)
    if font and (problem := font_problem(font)):
        return [*findings, Finding("PDF font", False, problem, MEND_FONT)]
    return [*findings, Finding("PDF font", True, str(font or "The bundled Noto fonts."))]


def _chosen_font(settings: Settings) -> Path | None:
    return settings.pdf_font_path.expanduser() if settings.pdf_font_path else None
