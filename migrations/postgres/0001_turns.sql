-- JSON is kept as text, because jsonb refuses NUL and half of a surrogate pair, and a label may hold either.
CREATE TABLE turngate.turns (
  seq bigint PRIMARY KEY,
  id text COLLATE "C" NOT NULL UNIQUE,
  state text NOT NULL,
  thread_id text,
  worker text,
  ended_wall_ms double precision,
  spec text NOT NULL,
  progress text NOT NULL
);

-- Live turns have no end time, so this index finds them too.
CREATE INDEX turns_by_end ON turngate.turns (ended_wall_ms, seq);

CREATE TABLE turngate.payloads (
  seq bigint PRIMARY KEY,
  json text NOT NULL
);

CREATE TABLE turngate.entries (
  key text COLLATE "C" PRIMARY KEY,
  value text NOT NULL
);

-- One row. Each new leader raises the epoch, and every write checks it.
CREATE TABLE turngate.fleet (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  epoch bigint NOT NULL DEFAULT 0,
  leader_name text,
  leader_url text,
  operator_token text,
  client_token text
);

INSERT INTO turngate.fleet DEFAULT VALUES;
