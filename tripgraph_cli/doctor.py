"""`tripgraph doctor`."""

from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from gateway.exports.requirements import Finding
    from tripgraph.settings import Settings


def doctor() -> None:
    """Check the database, the PDF libraries, the font and the model, and say how to mend each."""
    from gateway.exports.pdf import diagnose
    from tripgraph.settings import load_settings

    settings = load_settings()
    findings = [*_misspelt(settings), _database(settings), *diagnose(settings), _model(settings)]
    for finding in findings:
        print(f"{'ok' if finding.fine else 'FAIL' if finding.required else 'note':<5}{finding.name}: {finding.detail}")
        if finding.mend:
            print(f"     {finding.mend}")
    if any(finding.required and not finding.fine for finding in findings):
        raise typer.Exit(1)


def _misspelt(settings: "Settings") -> Iterator["Finding"]:
    from gateway.exports.requirements import Finding
    from tripgraph.settings import unknown_settings

    if names := ", ".join(unknown_settings(settings.home)):
        mend = "Check the spelling against docs/settings.md."
        yield Finding("Settings", False, f"Unknown, and so ignored: {names}.", mend, required=False)


def _database(settings: "Settings") -> "Finding":
    from gateway.exports.requirements import Finding
    from gateway.storage.schema import open_database
    from tripgraph.errors import TripgraphError

    try:
        with closing(open_database(settings)) as database:
            where = f"SQLite in {database.url.database}" if database.is_sqlite else f"PostgreSQL at {database.url.host}"
            return Finding("Database", True, f"{where}, up to date.")
    except (TripgraphError, OSError) as failure:
        mend = (
            "Start the server that TRIPGRAPH_DATABASE_URL names, or unset it and give TRIPGRAPH_HOME a folder you own."
        )
        return Finding("Database", False, str(failure), mend)


def _model(settings: "Settings") -> "Finding":
    import asyncio

    from gateway.exports.requirements import Finding
    from tripgraph.model import current_model, price_of
    from tripgraph.model.probe import why_not_answering

    model = current_model(settings)
    if model is None:
        advice = "To use one, set TRIPGRAPH_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY, or pick one on the page."
        return Finding("Model", True, "None is set, so nothing leaves this machine.", advice)
    if reason := asyncio.run(why_not_answering(model, settings.model_timeout_seconds)):
        return Finding(
            "Model", False, f"{model.name}: {reason}", "Check TRIPGRAPH_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY."
        )
    if price_of(settings, model.name) is None:
        advice = "Reasoning runs need one: set TRIPGRAPH_MODEL_PRICES, or give `price` in the definition."
        return Finding("Model", False, f"{model.name} answers, but has no known price.", advice, required=False)
    return Finding("Model", True, f"{model.name} answers.")
