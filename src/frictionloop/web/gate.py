"""What stands before every request. The view can edit a repository, so only the person who started it may use it."""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.utils import redirect

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    """The token is the first part of every path. A cookie would be sent to every other port of this machine too."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self.token = secrets.token_urlsafe(18)
        self._tickets: list[str] = []

    def ticket(self) -> str:
        """A path that leads in once. It is for a browser's command line, which other users can read."""
        self._tickets.append(secrets.token_urlsafe(18))
        return self._tickets[-1]

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = self._answer(Request(environ))
        response.headers.update(_HEADERS)
        return response(environ, start_response)

    def _answer(self, request: Request) -> Response:
        environ = request.environ
        host, origin = environ.get("HTTP_HOST", ""), environ.get("HTTP_ORIGIN")
        if host not in (f"{name}:{environ['SERVER_PORT']}" for name in (LOOPBACK, "localhost")):
            return _refusal("frictionloop answers only at its own address on this machine.")
        if origin != f"http://{host}" and (origin or request.method not in ("GET", "HEAD")):
            return _refusal("frictionloop takes requests only from its own pages.")
        first, _, rest = environ["PATH_INFO"].removeprefix("/").partition("/")
        if secrets.compare_digest(first.encode(), self.token.encode()):
            return Response.from_app(self._app, {**environ, "SCRIPT_NAME": f"/{first}", "PATH_INFO": f"/{rest}"})
        try:
            self._tickets.remove(first)
        except ValueError:
            return _refusal("This link is not of this run. Open the one that `fl web` printed.")
        return redirect(f"/{self.token}/")


def _refusal(why: str) -> Response:
    return Response(why, 403, mimetype="text/plain")
