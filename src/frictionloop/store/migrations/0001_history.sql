-- What scans find. Times are Unix seconds.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Each transcript file, and how far it has been read. An empty host marks a file that no reader knows.
CREATE TABLE sources (
    path TEXT PRIMARY KEY,
    host TEXT NOT NULL,
    stamp TEXT NOT NULL,
    bad_lines INTEGER NOT NULL,
    long_lines INTEGER NOT NULL,
    progress BLOB NOT NULL
);

CREATE TABLE source_projects (path TEXT NOT NULL, project TEXT NOT NULL, PRIMARY KEY (project, path)) WITHOUT ROWID;

-- Remembered, so that a worktree still belongs to its project once it is deleted.
CREATE TABLE folders (
    folder TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    checkout TEXT NOT NULL,
    branch TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE conversations (
    host TEXT NOT NULL,
    session TEXT NOT NULL,
    project TEXT NOT NULL,
    checkout TEXT NOT NULL,
    model TEXT NOT NULL,
    started REAL NOT NULL,
    ended REAL NOT NULL,
    PRIMARY KEY (session, host)
) WITHOUT ROWID;
CREATE INDEX conversations_by_project ON conversations (project, started);

-- Every typed turn is counted. Only likely ones keep a short quote. A turn and its event share an id.
CREATE TABLE turns (
    id TEXT PRIMARY KEY,
    turn_id TEXT NOT NULL,
    session TEXT NOT NULL,
    project TEXT NOT NULL,
    host TEXT NOT NULL,
    time REAL NOT NULL,
    score REAL NOT NULL,
    durable REAL NOT NULL,
    level INTEGER NOT NULL,
    quote TEXT NOT NULL,
    action TEXT NOT NULL,
    reply TEXT NOT NULL
);
CREATE INDEX turns_by_project ON turns (project, time);

-- The outline: commands, edited paths and skills, kept for backtests after transcripts expire.
CREATE TABLE actions (
    id TEXT NOT NULL UNIQUE,
    session TEXT NOT NULL,
    project TEXT NOT NULL,
    time REAL NOT NULL,
    kind TEXT NOT NULL,
    tool TEXT NOT NULL,
    command TEXT NOT NULL,
    path TEXT NOT NULL,
    cwd TEXT NOT NULL,
    branch TEXT NOT NULL,
    by_person INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    created INTEGER NOT NULL
);
CREATE INDEX actions_by_project ON actions (project, time);

CREATE TABLE events (
    id TEXT PRIMARY KEY,
    turn_id TEXT NOT NULL,
    session TEXT NOT NULL,
    project TEXT NOT NULL,
    host TEXT NOT NULL,
    time REAL NOT NULL,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    confidence TEXT NOT NULL,
    quote TEXT NOT NULL,
    action TEXT NOT NULL,
    reply TEXT NOT NULL,
    score REAL NOT NULL,
    durable REAL NOT NULL,
    level INTEGER NOT NULL,
    signature TEXT NOT NULL,
    cause TEXT NOT NULL,
    fix TEXT NOT NULL,
    origin TEXT NOT NULL,
    verdict TEXT,
    decision TEXT,
    rule_id TEXT,
    theme_id TEXT,
    -- Kept up only in large projects. 'changed' since it was last grouped, 'placed' by itself, or NULL.
    grouping TEXT DEFAULT 'changed'
);
CREATE INDEX events_by_time ON events (time);
CREATE INDEX events_by_project ON events (project, time, confidence, verdict);
CREATE INDEX events_by_theme ON events (theme_id, time, session, verdict) WHERE theme_id IS NOT NULL;
CREATE INDEX events_changed ON events (project, grouping) WHERE grouping IS NOT NULL;
CREATE INDEX events_decided ON events (decision, theme_id) WHERE decision IS NOT NULL;
CREATE INDEX events_by_rule ON events (rule_id) WHERE rule_id IS NOT NULL;
CREATE INDEX events_from_elsewhere ON events (project, time) WHERE origin != 'transcript';

-- A cache, but for the themes that a model worded. Their members are the events with that theme_id.
CREATE TABLE themes (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    source TEXT NOT NULL,
    worded_by TEXT NOT NULL,
    title TEXT NOT NULL,
    rule TEXT NOT NULL,
    signature TEXT NOT NULL,
    cause TEXT NOT NULL,
    fix TEXT NOT NULL,
    strength REAL NOT NULL,
    subject TEXT NOT NULL,
    -- Over all history.
    sessions INTEGER NOT NULL DEFAULT 0,
    last REAL NOT NULL DEFAULT 0
);
CREATE INDEX themes_by_project ON themes (project);
CREATE INDEX themes_by_subject ON themes (signature, cause, subject);

-- Projects whose events changed since their themes were grouped: any of them, or only those marked 'changed'.
CREATE TABLE stale_themes (
    project TEXT PRIMARY KEY,
    wholly INTEGER NOT NULL,
    version INTEGER NOT NULL DEFAULT 1
) WITHOUT ROWID;

CREATE TABLE forgotten_events (id TEXT PRIMARY KEY) WITHOUT ROWID;

-- Spans that no scan may store: opt-outs and what was forgotten. Empty means every project, or every session.
CREATE TABLE exclusions (
    project TEXT NOT NULL,
    session TEXT NOT NULL,
    since REAL NOT NULL,
    until REAL,
    reason TEXT NOT NULL
);
