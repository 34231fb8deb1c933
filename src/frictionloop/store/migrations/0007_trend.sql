-- So that friction over time is counted from indexes, in day order, without sorting.
CREATE INDEX turns_by_day ON turns (CAST(time / 86400 AS INTEGER), session, host, project);
CREATE INDEX friction_by_day ON events (CAST(time / 86400 AS INTEGER), session, host, project, id, source, verdict, confidence, time)
    WHERE source = 'person' AND (verdict = 'yes' OR (verdict IS NULL AND confidence = 'high'));
