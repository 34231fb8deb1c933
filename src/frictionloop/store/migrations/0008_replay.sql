-- A backtest looks at what followed each firing, in that conversation alone.
CREATE INDEX turns_by_session ON turns (session, time, project);
CREATE INDEX events_by_session ON events (session, time);
