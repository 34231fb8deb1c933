"""What the model step has used, for `fl status`."""

from datetime import datetime

from msgspec import Struct

from frictionloop.config import load_config
from frictionloop.phrasing import counted
from frictionloop.store import Store, llm, model_calls


class Usage(Struct):
    provider: str
    calls_today: int
    daily_calls: int
    month_calls: int
    month_failed: int
    month_bytes: int
    month_prompt_tokens: int
    month_completion_tokens: int
    month_cost_usd: float  # as far as the back end reports it
    last_error: str  # of the latest call
    waiting: int  # pending events that the background pass has yet to ask about


def usage(store: Store) -> Usage:
    settings = load_config().llm
    return Usage(
        settings.provider or ("server" if settings.base_url else "none"),
        calls_today(store),
        settings.daily_calls,
        *model_calls.totals(store, _midnight().replace(day=1).timestamp()),
        model_calls.last_error(store),
        llm.count_unasked(store) if settings.background else 0,
    )


def calls_today(store: Store) -> int:
    return model_calls.calls_since(store, _midnight().timestamp())


def describe(used: Usage) -> str:
    if used.provider == "none" and not used.month_calls:
        return "none; nothing is sent anywhere"
    month = [counted(used.month_calls, "call"), f"{kilobytes(used.month_bytes)} sent"]
    if tokens := used.month_prompt_tokens + used.month_completion_tokens:
        month.append(counted(tokens, "token"))
    if used.month_cost_usd:
        month.append(f"${used.month_cost_usd:.2f}")
    parts = [used.provider, f"{used.calls_today} of {used.daily_calls} calls today", f"this month {', '.join(month)}"]
    if used.waiting:
        parts.append(f"{counted(used.waiting, 'pending event')} still to settle")
    if used.last_error:
        parts.append(used.last_error)
    return "; ".join(parts)


def kilobytes(size: int) -> str:
    return counted(size, "byte") if size < 10_000 else f"{size / 1000:,.0f} KB"


def _midnight() -> datetime:
    return datetime.now().replace(hour=0, minute=0, second=0, microsecond=0)
