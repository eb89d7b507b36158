"""The PDF worker: `python -m gateway.exports.worker SCRATCH_FOLDER [FONT]`. It lives as long as its input is open."""

import os
import shutil
import sys
import tempfile
import threading
from pathlib import Path
from queue import SimpleQueue

from gateway.exports.frames import HEADER, Kind, frame
from gateway.exports.requirements import MEND_FONT, NO_PANGO, font_problem
from tripgraph.v1.conversation_pb2 import TripArchive

_NICENESS = 10

_Frames = SimpleQueue[tuple[int, bytes]]


def main(scratch: str, font: Path | None) -> None:
    os.nice(_NICENESS)
    # WeasyPrint copies its fonts to the temporary folder, and prints advice on standard output.
    tempfile.tempdir = scratch
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    requests: _Frames = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, scratch), daemon=True).start()

    def answer(kind: Kind, body: bytes) -> None:
        answers.write(frame(kind, body))
        answers.flush()

    if font and (problem := font_problem(font)):
        return answer(Kind.REFUSAL, f"{problem} {MEND_FONT}".encode())
    try:
        from gateway.exports.typesetter import Typesetter
    except OSError:
        return answer(Kind.REFUSAL, NO_PANGO.encode())
    typesetter = Typesetter(font)
    while True:
        (_, svg), (form, archive) = requests.get(), requests.get()
        answer(Kind.PDF, typesetter.render(TripArchive.FromString(archive), svg.decode(), brief=form == Kind.BRIEF))


def _listen(requests: _Frames, scratch: str) -> None:
    """Reads on while a document is being set, since the end of input means that the gateway has gone."""
    with open(sys.stdin.fileno(), "rb", closefd=False) as source:
        while len(header := source.read(HEADER.size)) == HEADER.size:
            kind, length = HEADER.unpack(header)
            requests.put((kind, source.read(length)))
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]) if sys.argv[2:] else None)
