"""The ledger of calls to a model: how many, how large, what they cost and how they failed."""

import time

from frictionloop.store.database import Store


def calls_since(store: Store, since: float) -> int:
    return int(store.value("SELECT count(*) FROM model_calls WHERE time >= ?", since))


def start_call(store: Store, backend: str, purpose: str, size: int) -> int:
    statement = "INSERT INTO model_calls (time, backend, purpose, bytes) VALUES (?, ?, ?, ?)"
    store.write(statement, time.time(), backend, purpose, size)
    return int(store.value("SELECT last_insert_rowid()"))


def record_cost(store: Store, call: int, prompt_tokens: int, completion_tokens: int, cost_usd: float) -> None:
    statement = "UPDATE model_calls SET prompt_tokens = ?, completion_tokens = ?, cost_usd = ? WHERE id = ?"
    store.write(statement, prompt_tokens, completion_tokens, cost_usd, call)


def record_failure(store: Store, call: int, error: str) -> None:
    store.write("UPDATE model_calls SET error = ? WHERE id = ?", error, call)


def totals(store: Store, since: float) -> tuple[int, int, int, int, int, float]:
    """Calls, failed calls, bytes, prompt tokens, completion tokens and cost."""
    [(*counts, cost)] = store.rows(
        """SELECT count(*), total(error != ''), total(bytes), total(prompt_tokens), total(completion_tokens),
           total(cost_usd) FROM model_calls WHERE time >= ?""",
        since,
    )
    calls, failed, size, prompt_tokens, completion_tokens = map(int, counts)
    return calls, failed, size, prompt_tokens, completion_tokens, cost


def last_error(store: Store) -> str:
    return store.value("SELECT error FROM model_calls ORDER BY id DESC LIMIT 1") or ""
