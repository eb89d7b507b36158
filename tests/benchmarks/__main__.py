"""Runs every benchmark, or those named: `make bench ARGS="turn graph"`."""

import importlib
import sys
from pathlib import Path

modules = [path.stem for path in sorted(Path(__file__).parent.glob("[a-z]*.py")) if "\ndef run(" in path.read_text()]
for name in sys.argv[1:] or modules:
    print(f"\n{name}")
    for result in importlib.import_module(f"tests.benchmarks.{name}").run():
        print(f"  {result}", flush=True)
