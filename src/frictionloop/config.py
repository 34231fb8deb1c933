"""The person's settings, from `config.toml` in the data folder. No repository can change them."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from frictionloop.errors import FrictionError
from frictionloop.files import read_as, read_text, write_atomically
from frictionloop.kernel.system import data_home


class Section(Struct, kw_only=True, forbid_unknown_fields=True):
    """A misspelt key is an error, so that a setting is never silently ignored."""


class Llm(Section):
    provider: str = ""  # an agent's program, "none", or any name for the server at base_url
    base_url: str = ""
    api_key: str = ""
    api_key_env: str = ""  # the environment variable that holds the key
    classify_model: str = ""
    draft_model: str = ""
    background: bool = False
    daily_calls: Annotated[int, Meta(ge=0)] = 40
    timeout_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 600
    pack_bytes: Annotated[int, Meta(ge=2000)] | None = None  # in one call; the default suits the back end


class Behavior(Section):
    silent_mode: bool = False
    notification_cooldown_minutes: float = 10
    nudges_per_day: int = 5


class Rules(Section):
    max_lines: int = 200  # of an instruction file


class Wrap(Section):
    decision_backend: Literal["", "file-md", "file-jsonl", "disabled"] = ""
    decision_file: str = ""


_Positive = Annotated[float, Meta(gt=0, le=10**6)]


class Tone(Section, rename="camel"):
    """The keys are spelt as in OpenClaw's settings, where they can be given too."""

    default_language: str = "en"
    max_response_length: Annotated[int, Meta(gt=0, le=10**6)] = 600
    constraint_decay_hours: _Positive = 48
    ban_ttl_hours: _Positive = 2
    background_interval_minutes: _Positive = 15
    prepend_system_context: bool = False
    revise_replies: bool = False
    infer_in_coding_agents: bool = False


class Config(Section):
    tone: Tone = field(default_factory=Tone)
    rules: Rules = field(default_factory=Rules)
    llm: Llm = field(default_factory=Llm)
    behavior: Behavior = field(default_factory=Behavior)
    wrap: Wrap = field(default_factory=Wrap)


def home() -> Path:
    """The data folder, made private on first use."""
    folder = Path(data_home()).absolute()
    try:
        if not folder.is_dir():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / ".gitignore").write_bytes(b"*\n")  # it may lie in a repository, and it quotes the person
    except OSError as error:
        raise FrictionError(
            f"Cannot use {folder} as the data folder ({error.strerror}). Fix that, or set FRICTIONLOOP_HOME."
        ) from error
    return folder


def config_path() -> Path:
    return Path(data_home()) / "config.toml"


def load_config() -> Config:
    path = config_path()
    return read_as(path, Config) if path.is_file() else Config()


def save_setting(section: str, key: str, value: str | bool | float) -> None:
    """Change one setting, and keep the file's comments and layout."""
    import tomlkit

    load_config()  # refuse to rewrite a file that we do not understand
    path = home() / "config.toml"
    document = tomlkit.parse(read_text(path) if path.is_file() else "")
    document.setdefault(section, tomlkit.table())[key] = value
    write_atomically(path, tomlkit.dumps(document).encode(), mode=0o600)
