-- The program also rewrites the JSON of older records, in the same transaction: see packages/store/src/upgrade.ts.

-- Turns are pruned apart from requests and tools.
DROP INDEX turngate.turns_by_end;
CREATE INDEX turns_by_end ON turngate.turns (ended_wall_ms, seq) WHERE ended_wall_ms IS NOT NULL AND kind = 'turn';
CREATE INDEX requests_and_tools_by_end ON turngate.turns (ended_wall_ms, seq) WHERE ended_wall_ms IS NOT NULL AND kind <> 'turn';
CREATE INDEX live_turns ON turngate.turns (seq) WHERE ended_wall_ms IS NULL;

-- A server of format 2 that checked the version just before this ran must not lead or write. Both need `leader_epoch`.
ALTER TABLE turngate.fleet RENAME COLUMN leader_epoch TO leader_term;

-- What the timeline shows that no turn's record holds: memory by owner, light commands and the guard's acts.
CREATE TABLE turngate.timeline_notes (
  at_wall_ms double precision PRIMARY KEY,
  from_wall_ms double precision NOT NULL,
  json text NOT NULL
);
