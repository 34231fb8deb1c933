-- How each project's folder is known again once it has been moved or renamed.
CREATE TABLE identities (project TEXT PRIMARY KEY, identity TEXT NOT NULL) WITHOUT ROWID;
