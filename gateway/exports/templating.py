"""Fills the templates in templates/. Every value passes through the format's escape on its way in."""

from collections.abc import Callable
from importlib.resources import files

from minijinja import Environment


def read_template(name: str) -> str:
    return files("gateway.exports").joinpath("templates", name).read_text("utf-8")


def fill(name: str, escape: Callable[[str], str], /, **values: object) -> str:
    environment = Environment(
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined_behavior="strict",
        auto_escape_callback=lambda _: None,
        finalizer=lambda value: escape(str(value)),
    )
    return environment.render_str(read_template(name), **values)
