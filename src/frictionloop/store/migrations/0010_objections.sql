-- A rule's effect looks through all that the person objected to in its project, and needs no other column for that.
CREATE INDEX objections ON events (project, quote) WHERE source = 'person' AND kind != 'clarification';
