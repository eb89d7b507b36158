"""Settings, from the environment and then from settings.env in the data folder."""

import os
import re
import secrets
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Json, SecretStr, ValidationError

from tripgraph.errors import InvalidArgumentError

PREFIX = "TRIPGRAPH_"
SETTINGS_FILE = "settings.env"
_RATE_SETTING = re.compile(r"fx_([a-z]{3})_to_cny")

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
    openai_base_url: str = "https://api.openai.com/v1"
    openai_api_key: SecretStr = SecretStr("")
    model_timeout_seconds: float = Field(default=20, gt=0)
    model_prices: dict[str, Price] | Json[dict[str, Price]] = {}
    allowed_models: _Names = ()
    graph_model: str = ""
    graph_use_function_slots: bool = True

    allow_delete: bool = True
    date_range_boundary_mode: Literal["auto", "inclusive", "exclusive"] = "auto"
    fx_to_cny: dict[str, Annotated[Decimal, Field(gt=0)]] = {}
    pdf_font_path: Path | None = None
    pdf_timeout_seconds: float = Field(default=60, gt=0)

    signal_address: str = "127.0.0.1:50052"
    slot_address: str = "127.0.0.1:50053"
    graph_address: str = "127.0.0.1:50054"
    reasoning_address: str = "127.0.0.1:50055"
    secret: SecretStr | None = None
    api_key: SecretStr | None = None
    tls_cert_path: Path | None = None
    tls_key_path: Path | None = None
    tls_ca_path: Path | None = None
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


def _given(home: Path) -> dict[str, str]:
    """The values that are set, by the name of their field."""
    named = {**dotenv_values(home / SETTINGS_FILE, encoding="utf-8-sig", interpolate=False), **os.environ}
    return {
        name.removeprefix(PREFIX).lower(): value
        for name, value in named.items()
        if value and (name.startswith(PREFIX) or name in ("OPENAI_BASE_URL", "OPENAI_API_KEY"))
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
        raise InvalidArgumentError(f"The setting {PREFIX}{name} is wrong: {error['msg']}.") from None
