-- Every rule that this person has approved or met. A personal rule that holds everywhere has an empty project.
CREATE TABLE rules (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    text TEXT NOT NULL,
    document TEXT NOT NULL,
    "check" TEXT NOT NULL,
    mode TEXT NOT NULL,
    personal INTEGER NOT NULL,
    origin TEXT NOT NULL,
    adopted REAL NOT NULL,
    retired REAL,
    retired_because TEXT NOT NULL,
    signature TEXT NOT NULL,
    -- Set while the person's own rule has not reached the default branch: the checkout that it was written in,
    -- or '' when it went straight to a pull request.
    unmerged_in TEXT,
    PRIMARY KEY (project, id)
) WITHOUT ROWID;

-- The digests written so far. An empty project means all of them.
CREATE TABLE digests (
    name TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    made REAL NOT NULL,
    events INTEGER NOT NULL,
    drafts INTEGER NOT NULL,
    acked REAL
) WITHOUT ROWID;
