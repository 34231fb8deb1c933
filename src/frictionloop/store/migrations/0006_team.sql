-- What teammates have published. Each pull replaces a project's rows. None of it is ever given to an agent.

CREATE TABLE team_pulls (
    project TEXT PRIMARY KEY,
    remote TEXT NOT NULL,
    time REAL NOT NULL,
    members INTEGER NOT NULL
) WITHOUT ROWID;

-- Summed over teammates, so that a listing costs the same for a team of any size.
CREATE TABLE team_stumbles (
    project TEXT NOT NULL,
    cause TEXT NOT NULL,
    signature TEXT NOT NULL,
    people INTEGER NOT NULL,
    conversations INTEGER NOT NULL,
    last REAL NOT NULL,
    PRIMARY KEY (project, cause, signature)
) WITHOUT ROWID;

CREATE TABLE team_proposals (
    project TEXT NOT NULL,
    rule_id TEXT NOT NULL,
    text TEXT NOT NULL,
    cause TEXT NOT NULL,
    signature TEXT NOT NULL,
    merged INTEGER NOT NULL,
    PRIMARY KEY (project, rule_id)
) WITHOUT ROWID;

-- One row for each teammate and rule. The number only tells rows apart.
CREATE TABLE team_outcomes (
    project TEXT NOT NULL,
    number INTEGER NOT NULL,
    rule TEXT NOT NULL,
    blocked INTEGER NOT NULL,
    warned INTEGER NOT NULL,
    overridden INTEGER NOT NULL,
    said_again INTEGER NOT NULL,
    broken_before INTEGER NOT NULL,
    chances_before INTEGER NOT NULL,
    set_aside INTEGER NOT NULL,
    broken_after INTEGER NOT NULL,
    chances_after INTEGER NOT NULL,
    PRIMARY KEY (project, rule, number)
) WITHOUT ROWID;
