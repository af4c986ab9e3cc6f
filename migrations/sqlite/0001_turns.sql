-- Ids and keys are JSON strings, quotes included, so that any text comes back as it was given.
CREATE TABLE turns (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL,
  state TEXT NOT NULL,
  ended_wall_ms REAL,
  spec TEXT NOT NULL,
  progress TEXT NOT NULL
) STRICT;

CREATE UNIQUE INDEX turns_by_id ON turns (id);

-- Live turns have no end time, so this index finds them too, in order of seq.
CREATE INDEX turns_by_end ON turns (ended_wall_ms);

CREATE TABLE payloads (
  seq INTEGER PRIMARY KEY,
  json TEXT NOT NULL
) STRICT;

CREATE TABLE entries (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
