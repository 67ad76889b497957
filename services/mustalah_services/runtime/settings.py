"""The `MUSTALAH_*` environment variables."""

import ipaddress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ByteSize, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from mustalah.errors import InputError

_lower = BeforeValidator(lambda value: str(value).lower())
Size = Annotated[ByteSize, Field(gt=0)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MUSTALAH_", env_ignore_empty=True, frozen=True)

    redis_url: str | None = Field(None, repr=False)
    data: Path = Path("mustalah-data")
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=1, le=65535)
    url: str = "http://127.0.0.1:8000"
    api_key: SecretStr | None = None
    model: Path | None = None
    tagger: Annotated[Literal["fast", "stanza"], _lower] = "fast"
    feed_allow_hosts: Annotated[list[str], NoDecode] = []
    statistics_host: str = "127.0.0.1"
    statistics_port: int = Field(0, ge=0, le=65535)
    max_body: Size = ByteSize(256 * 2**20)
    upload_seconds: float = Field(30, gt=0)
    max_job_documents: int = Field(100_000, ge=1)
    max_backlog: Size = ByteSize(256 * 2**20)
    min_free_disk: Size = ByteSize(256 * 2**20)
    window: int = Field(24, ge=1)
    task_seconds: float = Field(30, gt=0)
    job_hours: float = Field(24, gt=0, le=1_000_000)
    retention_days: float | None = Field(None, gt=0, le=100_000)
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _lower] = "info"

    @field_validator("feed_allow_hosts", mode="before")
    @classmethod
    def _split_hosts(cls, hosts: Any) -> Any:
        return hosts.lower().replace(",", " ").split() if isinstance(hosts, str) else hosts

    @field_validator("redis_url")
    @classmethod
    def _check_scheme(cls, url: str | None) -> str | None:
        if url and not url.startswith(("redis://", "rediss://")):
            raise ValueError("it must start with redis:// or rediss://")
        return url

    @field_validator("api_key")
    @classmethod
    def _check_key(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not all("!" <= character <= "~" for character in key.get_secret_value()):
            raise ValueError("it travels in a header, so use ASCII letters, digits and signs, without spaces")
        return key

    @property
    def key(self) -> str | None:
        return self.api_key.get_secret_value() if self.api_key else None

    def require_redis(self) -> str:
        if not self.redis_url:
            raise InputError("set MUSTALAH_REDIS_URL, or run `mustalah up`, which starts its own Redis")
        return self.redis_url

    def check_exposure(self) -> None:
        """Refuse to listen beyond this machine without a key."""
        if not self.api_key and not is_loopback(self.host):
            raise InputError(f"listening on {self.host} needs a key: set MUSTALAH_API_KEY")


def load_settings(**given: Any) -> Settings:
    """Read the environment. Options that were `given`, and aren't None, win over it."""
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        faults = (f"MUSTALAH_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise InputError("; ".join(faults)) from None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
