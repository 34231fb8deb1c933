-- Transcripts that hooks have named. They are read again for some days, in case a conversation's end was missed.
CREATE TABLE watched (path TEXT PRIMARY KEY, project TEXT NOT NULL, seen REAL NOT NULL) WITHOUT ROWID;

-- Corrections that hooks handed over, with a checksum of their first words. A verdict finds its event by that, since
-- the event takes the transcript's id once the transcript has been read.
CREATE TABLE heard (id TEXT PRIMARY KEY, project TEXT NOT NULL, time REAL NOT NULL, words TEXT NOT NULL) WITHOUT ROWID;

-- So that building a hook's snapshot costs the same however many events there are.
CREATE INDEX events_with_verdict ON events (verdict, time) WHERE verdict IS NOT NULL;
CREATE INDEX events_to_remember ON events (time) WHERE quote LIKE 'remember:%';
