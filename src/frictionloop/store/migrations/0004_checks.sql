-- What checks did in live conversations. A rule that holds everywhere is counted in the project where it fired.
CREATE TABLE firings (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    rule_id TEXT NOT NULL,
    session TEXT NOT NULL,
    time REAL NOT NULL,
    outcome TEXT NOT NULL  -- watched, warned, blocked, overridden or unmet
) WITHOUT ROWID;
CREATE INDEX firings_by_rule ON firings (rule_id, time);

CREATE TABLE pauses (
    project TEXT NOT NULL,
    rule_id TEXT NOT NULL,
    until REAL NOT NULL,
    PRIMARY KEY (project, rule_id)
) WITHOUT ROWID;
