-- The program also rewrites the JSON of older records, in the same transaction: see packages/store/src/upgrade.ts.

-- Turns are pruned apart from requests and tools.
DROP INDEX turns_by_end;
CREATE INDEX turns_by_end ON turns (ended_wall_ms) WHERE ended_wall_ms IS NOT NULL AND kind = 'turn';
CREATE INDEX requests_and_tools_by_end ON turns (ended_wall_ms) WHERE ended_wall_ms IS NOT NULL AND kind <> 'turn';
