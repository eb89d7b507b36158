"""Logs as JSON lines. They hold ids, names of methods and timings, and none of the users' text."""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            # An exception's message may quote a user, so only its type and place are kept.
            line["error"] = type(record.exc_info[1]).__name__
            frames = traceback.extract_tb(record.exc_info[2])
            line["stack"] = [f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}" for frame in frames]
        return json.dumps(line, ensure_ascii=False)


def configure_logs(level: str) -> None:
    """Sets the level of Tripgraph's own loggers. Libraries stay at warnings: below that, some log requests' bodies."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("tripgraph", "gateway", "reasoning_service"):
        logging.getLogger(package).setLevel(level.upper())
