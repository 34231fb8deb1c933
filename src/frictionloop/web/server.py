"""Serving the view on the loopback interface."""

from werkzeug.serving import WSGIRequestHandler, make_server

from frictionloop.web.app import create_app
from frictionloop.web.gate import LOOPBACK, Gate
from frictionloop.web.state import State


class _Unlogged(WSGIRequestHandler):
    """Every path holds the token."""

    def log(self, type: str, message: str, *args: object) -> None:
        pass


class Server:
    def __init__(self, project: str | None, port: int = 0, demo: bool = False) -> None:
        """`project` is the one shown first; None shows all. Port 0 is any free one."""
        self._gate = Gate(create_app(State(project, demo)))
        self._http = make_server(LOOPBACK, port, self._gate, threaded=True, request_handler=_Unlogged)
        self._origin = f"http://{LOOPBACK}:{self._http.server_port}"
        self.url = f"{self._origin}/{self._gate.token}/"

    def one_time_url(self) -> str:
        return f"{self._origin}/{self._gate.ticket()}"

    def serve(self) -> None:
        """Until `stop`, or Ctrl-C."""
        self._http.serve_forever()

    def stop(self) -> None:
        self._http.shutdown()
