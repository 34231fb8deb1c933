"""What a hook codec provides. Hooks import only the codecs themselves, which must be as light as the kernel."""

from typing import Any, Protocol

from frictionloop.hosts import parts
from frictionloop.kernel.hook_call import Answer, Call


class Codec(Protocol):
    def decode(self, payload: dict[str, Any]) -> Call | None:
        """The event, or None for one that is no concern of ours.

        A very long field called "prompt" comes without its middle. A host that runs another's hooks is handed to its
        own codec, and the reply is encoded by that of `Call.host`.
        """

    def encode(self, call: Call, answer: Answer) -> dict[str, Any] | None:
        """The reply in the host's exact dialect. None prints nothing."""

    def silence(self, payload: dict[str, Any]) -> dict[str, Any] | None:
        """The reply that means "no opinion", for an ignored event or after a failure of ours."""


def codecs() -> dict[str, Codec]:
    return parts("codec")
