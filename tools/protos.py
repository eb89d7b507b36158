"""Generates the stubs from protos/, and checks the contracts: `python -m tools.protos generate|check`."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from google.protobuf import descriptor_pb2

ROOT = Path(__file__).resolve().parent.parent
PROTOS = ROOT / "protos"
STUBS = Path("tripgraph/v1")
RELEASED = PROTOS / "released.binpb"
PROGRAMS = Path(sys.executable).parent


def _protoc(files: list[Path], *options: str) -> None:
    google_apis = Path(str(resources.files("google.api") / "http.proto")).parents[2]
    command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", f"-I{google_apis}"]
    subprocess.run([*command, *options, *map(str, files)], check=True)


def _compile(out: Path) -> Path:
    """Writes the stubs under `out`, and returns the descriptor set."""
    files = sorted(PROTOS.glob("tripgraph/v1/*.proto"))
    image = out / "image.binpb"
    _protoc(
        files,
        f"--plugin={PROGRAMS / 'protoc-gen-mypy'}",
        f"--python_out={out}",
        f"--mypy_out=quiet:{out}",
        f"--descriptor_set_out={image}",
        "--include_imports",
        "--include_source_info",
    )
    _protoc(
        [file for file in files if file.stem.endswith("_service")],
        f"--plugin={PROGRAMS / 'protoc-gen-mypy_grpc'}",
        f"--grpc_python_out={out}",
        f"--mypy_grpc_out=quiet:{out}",
    )
    described = descriptor_pb2.FileDescriptorSet.FromString(image.read_bytes()).file
    comments = dict(pair for file in described if file.package == "tripgraph.v1" for pair in _comments(file))
    (out / STUBS / "comments.json").write_text(json.dumps(comments, indent=0, ensure_ascii=False) + "\n", "utf-8")
    return image


def _comments(file: descriptor_pb2.FileDescriptorProto) -> Iterator[tuple[str, str]]:
    """The comments by full name. Stubs drop them, and the OpenAPI document needs them."""
    for location in file.source_code_info.location:
        if not location.leading_comments or len(location.path) < 2:
            continue
        element, names = file, [file.package]
        for number, index in zip(location.path[::2], location.path[1::2], strict=False):
            element = getattr(element, element.DESCRIPTOR.fields_by_number[number].name)[index]
            names.append(element.name)
        yield ".".join(names), " ".join(location.leading_comments.split())


def _buf(*arguments: str | Path) -> None:
    subprocess.run([PROGRAMS / "buf", *arguments], check=True, cwd=PROTOS)


def _stale(out: Path) -> list[str]:
    committed = {path.name: path for path in (ROOT / STUBS).glob("*.*") if path.name != "__init__.py"}
    fresh = {path.name: path for path in (out / STUBS).iterdir()}
    same = {
        name for name in committed.keys() & fresh.keys() if committed[name].read_bytes() == fresh[name].read_bytes()
    }
    return sorted((committed.keys() | fresh.keys()) - same)


def generate(out: Path) -> None:
    _buf("format", "--write")
    _compile(out)
    for name in _stale(out):
        if (out / STUBS / name).exists():
            shutil.copy(out / STUBS / name, ROOT / STUBS / name)
        else:
            (ROOT / STUBS / name).unlink()


def check(out: Path) -> None:
    _buf("format", "--diff", "--exit-code")
    image = _compile(out)
    _buf("lint", image)
    _buf("breaking", image, "--against", RELEASED)
    if stale := _stale(out):
        sys.exit(f"Out of date, so run `make stubs`: {', '.join(stale)}")


def release(out: Path) -> None:
    """Records today's contracts as those that later ones must not break."""
    _buf("build", _compile(out), "--exclude-source-info", "--output", RELEASED)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        try:
            {"generate": generate, "check": check, "release": release}[sys.argv[1]](Path(scratch))
        except subprocess.CalledProcessError as failure:
            sys.exit(failure.returncode)
