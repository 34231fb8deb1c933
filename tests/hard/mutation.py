"""Damage that keeps a file JSON, so that it gets past the parser and into our code."""

import json

TIMES = ["0001-01-01T00:00:00Z", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "1969-12-31", "2027-13-45"]
TIMES += ["0001-01-01", "9999-12-31"]
NUMBERS = [0, -1, 0.5, 2**31, 2**63 - 1, -(2**63), 2**70, 10**400, 1e308, 253402300800000, float("nan"), float("inf")]
PATHS = [
    "",
    "/",
    ".",
    "~nobody/x",
    "/a\0b",
    "/caf\udce9",
    "/" + "x" * 300 + "/y",
    "/a" * 3000,
    "C:\\a\\b",
    "file://[/x",
]
TEXTS = ["\0", "\ud83d", " ", "\n", "\x1b[2J", "[/bold]", "{", "'", "#1", "²", "9" * 5000, "no, " * 2000, "cd \0 && x"]
SHAPES = [None, True, [], {}, [None], [[]], [{}], [0], ["x"], {"type": None}, {"type": []}, {"text": 1}, {"": {}}]
ODD_VALUES = [*TIMES, *NUMBERS, *PATHS, *TEXTS, *SHAPES]

BY_NAME = {
    ("time", "created", "updated"): TIMES + NUMBERS,
    ("cwd", "path", "dir", "root"): PATHS,
    ("branch", "model", "session"): PATHS,
    ("command", "text", "content", "prompt"): TEXTS,
}


def mutated(data, rng):
    """JSON lines with a few values replaced or removed, and now and then a line moved, doubled or cut short."""
    lines = data.splitlines() or [b"{}"]
    for _ in range(rng.randint(1, 6)):
        at = rng.choice([0, rng.randrange(len(lines)), rng.randrange(len(lines))])
        chance = rng.random()
        if chance < 0.05:
            lines.insert(rng.randrange(len(lines)), lines[at])
        elif chance < 0.1:
            lines.insert(rng.randrange(len(lines)), lines.pop(at))
        elif chance < 0.12:
            lines[at] = lines[at][: rng.randrange(len(lines[at]) + 1)]
        elif chance < 0.25:
            names, values = rng.choice(list(BY_NAME.items()))
            value = rng.choice(values)
            lines = [everywhere(line, names, value) for line in lines]
        else:
            lines[at] = _changed(lines[at], rng)
    return b"\n".join(lines) + b"\n"


def everywhere(line, names, value):
    """The line with this value in every field whose name holds one of these."""
    record, slots = _parsed(line)
    for holder, key in slots:
        if any(name in str(key).lower() for name in names) and not isinstance(holder[key], dict | list):
            holder[key] = value
    return _line(record) if slots else line


def _parsed(line):
    try:
        record = json.loads(line)
        return record, list(_slots(record))
    except (ValueError, RecursionError):
        return None, []


def _line(record):
    return json.dumps(record, separators=(",", ":")).encode()


def _changed(line, rng):
    record, slots = _parsed(line)
    if not slots:  # not JSON, but perhaps a field of front matter
        name, colon, _ = line.partition(b": ")
        return name + colon + str(rng.choice(ODD_VALUES)).encode("utf-8", "replace") if colon else line
    holder, key = rng.choice(slots)
    old, chance = holder[key], rng.random()
    fitting = [values for names, values in BY_NAME.items() if any(name in str(key).lower() for name in names)]
    if chance < 0.1:
        del holder[key]
    elif chance < 0.2:
        other, name = rng.choice(slots)
        holder[key] = json.loads(json.dumps(other[name]))
    elif chance < 0.7 and fitting:
        holder[key] = rng.choice(fitting[0])
    elif chance < 0.5 and isinstance(old, str):
        cut = rng.randrange(len(old) + 1)
        holder[key] = old[:cut] + rng.choice(TEXTS) + rng.choice(["", old[cut:]])
    else:
        holder[key] = rng.choice(ODD_VALUES)
    return _line(record)


def _slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from _slots(value[key])
