-- The model step and review.

-- One row for each attempt, written before the call is made, so that the daily cap holds across processes.
CREATE TABLE model_calls (
    id INTEGER PRIMARY KEY,
    time REAL NOT NULL,
    backend TEXT NOT NULL,
    purpose TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    prompt_tokens INTEGER NOT NULL DEFAULT 0,
    completion_tokens INTEGER NOT NULL DEFAULT 0,
    cost_usd REAL NOT NULL DEFAULT 0,
    error TEXT NOT NULL DEFAULT ''
);
CREATE INDEX model_calls_by_time ON model_calls (time);

-- The turns and events that a model has grouped or dropped. They are not sent again.
CREATE TABLE judged (event_id TEXT PRIMARY KEY, project TEXT NOT NULL) WITHOUT ROWID;

-- The pending events that the background pass has asked about.
CREATE TABLE second_opinions (event_id TEXT PRIMARY KEY, project TEXT NOT NULL) WITHOUT ROWID;

-- What a model said about a theme, beyond its wording, as JSON.
CREATE TABLE theme_advice (theme_id TEXT PRIMARY KEY, project TEXT NOT NULL, advice TEXT NOT NULL) WITHOUT ROWID;

-- What the short labels stand for in the pack that an agent was handed last.
CREATE TABLE handed_out (
    project TEXT NOT NULL,
    label TEXT NOT NULL,
    meaning TEXT NOT NULL,
    PRIMARY KEY (project, label)
) WITHOUT ROWID;
