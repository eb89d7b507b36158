"""`tripgraph keys`. It works on the database itself, and a running gateway sees each change at once."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from gateway.storage.api_keys import KeyStore

app = typer.Typer(help="Make, list and revoke API keys.", no_args_is_help=True, rich_markup_mode=None)


def _dollars(text: str) -> Decimal:
    try:
        if 0 <= Decimal(text) < 10**12:
            return Decimal(text)
    except ArithmeticError:
        pass
    raise typer.BadParameter("give an amount of US dollars, such as 25.")


@contextmanager
def _store() -> Iterator["KeyStore"]:
    from gateway.storage.api_keys import KeyStore
    from gateway.storage.schema import open_database
    from tripgraph.settings import load_settings

    with closing(open_database(load_settings())) as database:
        yield KeyStore(database)


@app.command()
def create(
    name: str,
    ceiling_usd: Annotated[
        Decimal | None, typer.Option(parser=_dollars, metavar="USD", help="The most that it may spend on models.")
    ] = None,
) -> None:
    """Print a new API key. From then on, every call needs a key."""
    from gateway import checks
    from tripgraph.settings import load_settings

    if not name.strip():
        raise typer.BadParameter("the name is empty.")
    with _store() as keys:
        print(
            keys.create(
                checks.name("NAME", name), load_settings().key_ceiling_usd if ceiling_usd is None else ceiling_usd
            )
        )
    print(
        f"It is shown only now. To give it the trips made without a key: tripgraph keys claim {name}", file=sys.stderr
    )


@app.command("list")
def list_keys() -> None:
    """List the keys' names, dates and ceilings."""
    with _store() as keys:
        for key in keys.all():
            print(
                key.name,
                key.create_time.date(),
                f"${key.ceiling_usd:f}",
                "revoked" if key.revoked else "active",
                sep="\t",
            )


@app.command()
def revoke(name: str) -> None:
    """Stop a key from working. Its data stays, and `rotate` opens it again."""
    with _store() as keys:
        keys.revoke(name)


@app.command()
def rotate(name: str) -> None:
    """Print a new key for the same data, in place of the old one."""
    with _store() as keys:
        print(keys.rotate(name))


@app.command()
def ceiling(name: str, usd: Annotated[Decimal, typer.Argument(parser=_dollars, metavar="USD")]) -> None:
    """Change the most that a key may spend on models, in all."""
    with _store() as keys:
        keys.set_ceiling(name, usd)


@app.command()
def claim(name: str) -> None:
    """Give a key the trips, collections, definitions and runs that were made without one."""
    import uvloop

    with _store() as keys:
        owner = keys.named(name).owner
    print(f"{name} now owns {uvloop.run(_claim(owner))} more trips, and all else that was made without a key.")
    print("Commands now reach them only with that key in TRIPGRAPH_API_KEY.")


async def _claim(owner: str) -> int:
    from gateway.stages import Stages
    from gateway.storage.conversations import ConversationStore
    from gateway.storage.schema import open_database
    from tripgraph.serving.caller import LOCAL_OWNER, Caller
    from tripgraph.settings import load_settings
    from tripgraph.v1.account_service_pb2 import ClaimRequest
    from tripgraph_cli.connection import inner_addresses

    settings = load_settings()
    async with inner_addresses(settings) as addresses:
        stages = Stages(addresses, settings.shared_secret())
        try:
            await stages.claim(ClaimRequest(previous_owner=LOCAL_OWNER), Caller(owner), 300)
        finally:
            await stages.close()
    with closing(open_database(settings)) as database:
        return await ConversationStore(database).hand_over(LOCAL_OWNER, owner)
