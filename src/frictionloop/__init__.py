"""frictionloop finds what keeps going wrong with your coding agents.

    import frictionloop

    with frictionloop.History() as history:
        history.scan()
        for theme in history.themes(days=30):
            print(theme.sessions, theme.rule)

Hooks import this package on every prompt, so its public names are loaded on first use.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from frictionloop.api import History
    from frictionloop.errors import FrictionError
    from frictionloop.kernel.scoring import Judgement, judge
    from frictionloop.model import Event, Rule, Theme
    from frictionloop.trail.plant import plant

__version__ = "0.1.0"
__all__ = ["Event", "FrictionError", "History", "Judgement", "Rule", "Theme", "judge", "plant"]

_MODULES = {
    "Event": "model",
    "FrictionError": "errors",
    "History": "api",
    "Judgement": "kernel.scoring",
    "Rule": "model",
    "Theme": "model",
    "judge": "kernel.scoring",
    "plant": "trail.plant",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(__import__(f"{__name__}.{_MODULES[name]}", fromlist=[name]), name)
