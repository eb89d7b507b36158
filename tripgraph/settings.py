"""Settings, from the environment and then from settings.env in the data folder."""

import io
import os
import re
import secrets
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, Json, SecretStr, ValidationError

from tripgraph.errors import InvalidArgumentError

PREFIX = "TRIPGRAPH_"
SETTINGS_FILE = "settings.env"
_RATE_SETTING = re.compile(r"fx_([a-z]{3})_to_cny")
_OPENAI_NAMES = ("OPENAI_BASE_URL", "OPENAI_API_KEY")
_PRICES_FORM = 'Write it like {"NAME": {"input_per_million": 0.1, "output_per_million": 0.4}}'


def is_web_address(address: str) -> bool:
    try:
        parts = urlsplit(address)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and address.isprintable()
    except ValueError:
        return False


def _web_address(address: str) -> str:
    if not is_web_address(address):
        raise ValueError("It must be an http or https address, such as https://api.openai.com/v1")
    return address


def _fit_for_a_header(key: SecretStr) -> SecretStr:
    if not (key.get_secret_value().isascii() and key.get_secret_value().isprintable()):
        raise ValueError("It holds a character that is not printable ASCII")
    return key


_Key = Annotated[SecretStr, AfterValidator(_fit_for_a_header)]
_File = Annotated[Path, BeforeValidator(os.path.expanduser)]
_Seconds = Annotated[float, Field(gt=0, le=86_400)]
_Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: value.replace(",", " ").split() if isinstance(value, str) else value)
]
_Amount = Annotated[Decimal, Field(ge=0)]


class Price(BaseModel):
    """What a model costs, in US dollars."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    input_per_million: _Amount
    output_per_million: _Amount


class Settings(BaseModel):
    """Each field is the setting TRIPGRAPH_<FIELD>, but for the two that OpenAI's tools name."""

    model_config = ConfigDict(frozen=True)

    home: Path
    database_url: SecretStr | None = None
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "warning"

    model: str = ""
    openai_base_url: Annotated[str, AfterValidator(_web_address)] = "https://api.openai.com/v1"
    openai_api_key: _Key = SecretStr("")
    model_timeout_seconds: _Seconds = 20
    model_prices: dict[str, Price] | Json[dict[str, Price]] = {}
    allowed_models: _Names = ()
    graph_model: str = ""
    graph_use_function_slots: bool = True

    allow_delete: bool = True
    date_range_boundary_mode: Literal["auto", "inclusive", "exclusive"] = "auto"
    fx_to_cny: dict[str, Annotated[Decimal, Field(gt=0)]] = {}
    pdf_font_path: _File | None = None
    pdf_timeout_seconds: _Seconds = 60

    signal_address: str = "127.0.0.1:50052"
    slot_address: str = "127.0.0.1:50053"
    graph_address: str = "127.0.0.1:50054"
    reasoning_address: str = "127.0.0.1:50055"
    secret: _Key | None = None
    api_key: _Key | None = None
    tls_cert_path: _File | None = None
    tls_key_path: _File | None = None
    tls_ca_path: _File | None = None
    allowed_hosts: _Names = ()
    key_calls_per_minute: int = Field(default=120_000, gt=0)
    user_turns_per_minute: int = Field(default=30_000, gt=0)
    key_ceiling_usd: _Amount = Decimal(100)

    def data_folder(self) -> Path:
        """The data folder, made if need be, and closed to other users."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = self.home.stat()
        if status.st_mode & 0o077 and status.st_uid == os.getuid():
            self.home.chmod(0o700)
        return self.home

    def shared_secret(self) -> str:
        """What services show each other: the setting, or one made in the data folder on first use."""
        if self.secret:
            return self.secret.get_secret_value()
        path = self.data_folder() / "secret"
        if not path.exists():
            write_private(path, secrets.token_urlsafe(32), replace=False)
        return path.read_text("ascii")


def write_private(path: Path, text: str, *, replace: bool = True) -> None:
    """Writes a file whole, for this user alone. Without `replace`, the first of several writers wins."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        draft.touch(mode=0o600)
        draft.write_text(text, "utf-8")
        if replace:
            draft.replace(path)
        else:
            path.hardlink_to(draft)
    except FileExistsError:
        pass
    finally:
        draft.unlink(missing_ok=True)


def _filed(path: Path) -> dict[str, str]:
    try:
        lines = list(parse_stream(io.StringIO(path.read_text("utf-8-sig") if path.is_file() else "")))
    except UnicodeDecodeError:
        raise InvalidArgumentError(f"{path} is not UTF-8 text.") from None
    for line in lines:
        if line.error:
            # The parser counts the blank lines before a line as its own.
            text, number = line.original
            number += text[: -len(text.lstrip())].count("\n")
            raise InvalidArgumentError(f"{path}, line {number}, is not NAME=value.")
    return {line.key: line.value for line in lines if line.key and line.value}


def _given(home: Path) -> dict[str, str]:
    """The values that are set, by the name of their field. A secret that came from a file often ends in a newline."""
    named = {**_filed(home / SETTINGS_FILE), **os.environ}
    return {
        name.removeprefix(PREFIX).lower(): value.strip()
        for name, value in named.items()
        if value.strip() and (name.startswith(PREFIX) or name in _OPENAI_NAMES)
    }


def unknown_settings(home: Path) -> list[str]:
    """Names that look like settings and are none. They stop nothing, since Kubernetes makes such names for services."""
    fields = (field for field in _given(home) if not (field in Settings.model_fields or _RATE_SETTING.fullmatch(field)))
    return sorted(PREFIX + field.upper() for field in fields)


def load_settings() -> Settings:
    home = Path(os.environ.get(f"{PREFIX}HOME") or user_data_path("tripgraph")).expanduser().absolute()
    fields: dict[str, Any] = {"fx_to_cny": {}}
    for field, value in _given(home).items():
        if rate := _RATE_SETTING.fullmatch(field):
            fields["fx_to_cny"][rate[1].upper()] = value
        else:
            fields[field] = value
    try:
        return Settings.model_validate({**fields, "home": home})
    except ValidationError as invalid:
        error = invalid.errors()[-1]
        field, *inner = map(str, error["loc"])
        name = f"FX_{inner[0]}_TO_CNY" if field == "fx_to_cny" and inner else field.upper()
        name = name if name in _OPENAI_NAMES else PREFIX + name
        cause = _PRICES_FORM if field == "model_prices" else error["msg"].removeprefix("Value error, ")
        raise InvalidArgumentError(f"The setting {name} is wrong: {cause}.") from None
