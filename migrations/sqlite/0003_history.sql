-- The program also rewrites the JSON of older records, in the same transaction: see packages/store/src/upgrade.ts.

-- Turns are pruned apart from requests and tools.
DROP INDEX turns_by_end;
CREATE INDEX turns_by_end ON turns (ended_wall_ms) WHERE ended_wall_ms IS NOT NULL AND kind = 'turn';
CREATE INDEX requests_and_tools_by_end ON turns (ended_wall_ms) WHERE ended_wall_ms IS NOT NULL AND kind <> 'turn';

-- Every submit, start and end rewrites this index, and live turns are few enough to be searched in the table.
DROP INDEX live_turns;
CREATE INDEX live_turns ON turns (seq) WHERE ended_wall_ms IS NULL;

-- What the timeline shows that no turn's record holds: memory by owner, light commands and the guard's acts.
CREATE TABLE timeline_notes (
  at_wall_ms INTEGER PRIMARY KEY,
  from_wall_ms REAL NOT NULL,
  json TEXT NOT NULL
) STRICT;
