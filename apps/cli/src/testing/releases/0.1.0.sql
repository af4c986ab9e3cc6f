SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA turngate;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE turngate.entries (
    key text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL
);
CREATE TABLE turngate.fleet (
    only_row boolean DEFAULT true NOT NULL,
    epoch bigint DEFAULT 0 NOT NULL,
    leader_name text,
    leader_url text,
    operator_token text,
    client_token text,
    CONSTRAINT fleet_only_row_check CHECK (only_row)
);
CREATE TABLE turngate.payloads (
    seq bigint NOT NULL,
    json text NOT NULL
);
CREATE TABLE turngate.schema_version (
    version integer
);
CREATE TABLE turngate.turns (
    seq bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    thread_id text,
    worker text,
    ended_wall_ms double precision,
    spec text NOT NULL,
    progress text NOT NULL
);
INSERT INTO turngate.entries VALUES ('"clock"', '{"nowMs":1767225620766,"asleepMs":0,"wallMs":1767225620766}');
INSERT INTO turngate.entries VALUES ('"host\nexample-host"', '{"lastStartAtMs":1767225619520}');
INSERT INTO turngate.entries VALUES ('"profile\nbuilder"', '[[169889792,1767225619174]]');
INSERT INTO turngate.entries VALUES ('"queue"', '{"nextSeq":14,"keeperId":"queued"}');
INSERT INTO turngate.entries VALUES ('"quota\nmodel\nlarge\nbusy"', '{"cooldown":{"untilMs":1767229220766,"successes":0}}');
INSERT INTO turngate.entries VALUES ('"quota\nprovider\nmetered"', '{"requests":{"spent":1,"atMs":1767225619246,"perMinute":1,"capacity":1},"tokens":{"spent":49999.92333333333,"atMs":1767225619292,"perMinute":100,"capacity":100}}');
INSERT INTO turngate.entries VALUES ('"settings"', '{"paceByHostLoad":false,"maxRunningTurns":2,"providers":{"metered":{"requestsPerMinute":1,"tokensPerMinute":100}},"pools":{"browsers":{"maxConcurrent":1}}}');
INSERT INTO turngate.fleet VALUES (true, 0, NULL, NULL, NULL, NULL);
INSERT INTO turngate.payloads VALUES (2, '{"text":"naïve 🙂 \"quoted\"\n"}');
INSERT INTO turngate.payloads VALUES (7, '[1,null,{"to":"someone"}]');
INSERT INTO turngate.payloads VALUES (9, '"next"');
INSERT INTO turngate.payloads VALUES (10, '0');
INSERT INTO turngate.schema_version VALUES (1);
INSERT INTO turngate.turns VALUES (1, '"measured"', 'ended', NULL, NULL, 1767225619174, '{"leaseMs":600000,"profile":"builder","startNow":true}', '{"state":"ended","age":1,"attempt":1,"submittedWallMs":1767225611055,"startNow":true,"host":"example-host","startedAtMs":1767225611055,"startedWallMs":1767225611055,"process":{"pid":2532,"startTime":"59969f7d-3914-4686-ae46-3f45379b3938:796355"},"peakBytes":169889792,"outcome":"completed","endedWallMs":1767225619174}');
INSERT INTO turngate.turns VALUES (2, '"completed"', 'ended', NULL, NULL, 1767225619292, '{"leaseMs":600000,"provider":"metered","estimatedTokens":50,"payloadDigest":"9ktdaqjPdrxH5lli7jECFI"}', '{"state":"ended","age":2,"attempt":1,"submittedWallMs":1767225619246,"host":"example-host","startedAtMs":1767225619246,"startedWallMs":1767225619246,"usage":{"inputTokens":40000,"outputTokens":10000},"outcome":"completed","endedWallMs":1767225619292}');
INSERT INTO turngate.turns VALUES (3, '"failed"', 'ended', NULL, NULL, 1767225619347, '{"leaseMs":600000}', '{"state":"ended","age":3,"attempt":1,"submittedWallMs":1767225619326,"host":"example-host","startedAtMs":1767225619326,"startedWallMs":1767225619326,"outcome":"failed","endedWallMs":1767225619347}');
INSERT INTO turngate.turns VALUES (4, '"cancelled"', 'ended', NULL, NULL, 1767225619403, '{"leaseMs":600000}', '{"state":"ended","age":4,"attempt":1,"submittedWallMs":1767225619385,"host":"example-host","startedAtMs":1767225619385,"startedWallMs":1767225619385,"outcome":"cancelled","endedWallMs":1767225619403}');
INSERT INTO turngate.turns VALUES (5, '"suspended"', 'suspended', '"main"', NULL, NULL, '{"leaseMs":600000,"threadId":"main"}', '{"state":"suspended","age":5,"attempt":1,"submittedWallMs":1767225619428,"host":"example-host","startedAtMs":1767225619428,"startedWallMs":1767225619428}');
INSERT INTO turngate.turns VALUES (6, '"running"', 'running', NULL, NULL, NULL, '{"leaseMs":600000,"parentId":"suspended","blocksParent":true,"pools":["browsers"],"label":"a child"}', '{"state":"running","age":5,"attempt":1,"submittedWallMs":1767225619465,"host":"example-host","startedAtMs":1767225619465,"startedWallMs":1767225619465}');
INSERT INTO turngate.turns VALUES (7, '"working"', 'running', NULL, '"mailer"', NULL, '{"worker":"mailer","ifLost":"requeue","payloadDigest":"5daFAntzLV5l9LfubUUZ7C"}', '{"state":"running","age":7,"attempt":1,"submittedWallMs":1767225619499,"startedAtMs":1767225619520,"startedWallMs":1767225619520,"host":"example-host","instance":"example-host","acknowledgedBy":"one"}');
INSERT INTO turngate.turns VALUES (8, '"expired"', 'ended', NULL, NULL, 1767225620607, '{"leaseMs":600000,"waitTimeoutMs":1000}', '{"state":"ended","age":8,"attempt":0,"submittedWallMs":1767225619606,"expiresAtAwakeMs":1767225620607,"host":"example-host","outcome":"expired","endedWallMs":1767225620607}');
INSERT INTO turngate.turns VALUES (9, '"queued"', 'waiting', NULL, '"mailer"', NULL, '{"worker":"mailer","payloadDigest":"yhcztc3qLvzSjLNXslNJj5"}', '{"state":"waiting","age":9,"attempt":0,"submittedWallMs":1767225620639}');
INSERT INTO turngate.turns VALUES (10, '"held"', 'waiting', NULL, '"mailer"', NULL, '{"worker":"mailer","held":true,"payloadDigest":"X-zrZv_IbzjZUnhsbWlsec"}', '{"state":"waiting","age":10,"attempt":0,"submittedWallMs":1767225620656,"held":true}');
INSERT INTO turngate.turns VALUES (11, '"preparing"', 'waiting', NULL, NULL, NULL, '{"leaseMs":600000,"preparing":true}', '{"state":"waiting","age":11,"attempt":0,"submittedWallMs":1767225620683,"preparing":true,"host":"example-host"}');
INSERT INTO turngate.turns VALUES (12, '"behind"', 'waiting', '"main"', NULL, NULL, '{"leaseMs":600000,"threadId":"main"}', '{"state":"waiting","age":12,"attempt":0,"submittedWallMs":1767225620722,"host":"example-host"}');
INSERT INTO turngate.turns VALUES (13, '"rationed"', 'waiting', NULL, NULL, NULL, '{"leaseMs":600000,"kind":"request","provider":"metered","estimatedTokens":50}', '{"state":"waiting","age":13,"attempt":0,"submittedWallMs":1767225620743,"host":"example-host"}');
ALTER TABLE ONLY turngate.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (key);
ALTER TABLE ONLY turngate.fleet
    ADD CONSTRAINT fleet_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY turngate.payloads
    ADD CONSTRAINT payloads_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY turngate.turns
    ADD CONSTRAINT turns_id_key UNIQUE (id);
ALTER TABLE ONLY turngate.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (seq);
CREATE INDEX turns_by_end ON turngate.turns USING btree (ended_wall_ms, seq);
