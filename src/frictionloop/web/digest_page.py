"""A digest as one page that needs no other file, and runs no script."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from frictionloop.digest.model import Digest
from frictionloop.model import QUIET_DAYS
from frictionloop.web import formats


def render(digest: Digest) -> str:
    environment = Environment(loader=PackageLoader("frictionloop.web"))
    formats.install(environment)
    sheets = (files("frictionloop.web") / "static" / name for name in ("base.css", "parts.css"))
    style = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    return environment.get_template("digest.html").render(
        digest=digest,
        style=Markup(style),
        style_hash=b64encode(sha256(style.encode()).digest()).decode(),
        quiet_days=QUIET_DAYS,
    )
