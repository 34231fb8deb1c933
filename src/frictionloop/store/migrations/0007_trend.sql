-- So that friction over time is counted from an index, in day order, without sorting.
CREATE INDEX turns_by_day ON turns (CAST(time / 86400 AS INTEGER), session, host, project);
