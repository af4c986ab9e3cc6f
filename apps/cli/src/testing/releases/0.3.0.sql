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
    leader_term bigint DEFAULT 0 NOT NULL,
    leader_name text,
    leader_url text,
    operator_token text,
    client_token text,
    retired_tokens text DEFAULT '[]'::text NOT NULL,
    CONSTRAINT fleet_only_row_check CHECK (only_row)
);
CREATE TABLE turngate.payloads (
    seq bigint NOT NULL,
    json text NOT NULL
);
CREATE TABLE turngate.schema_version (
    version integer
);
CREATE TABLE turngate.timeline_notes (
    at_wall_ms double precision NOT NULL,
    from_wall_ms double precision NOT NULL,
    json text NOT NULL
);
CREATE TABLE turngate.turns (
    seq bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    thread_id text,
    worker text,
    ended_wall_ms double precision,
    spec text NOT NULL,
    progress text NOT NULL,
    parent_id text COLLATE pg_catalog."C",
    caller_id text COLLATE pg_catalog."C",
    provider text,
    tenant text,
    kind text,
    priority text,
    outcome text,
    search text COLLATE pg_catalog."C"
);
INSERT INTO turngate.entries VALUES ('"clock"', '{"nowMs":1767225609523,"asleepMs":0,"wallMs":1767225609523}');
INSERT INTO turngate.entries VALUES ('"cpu\nbuilder"', '[[0.04499439702522086,1767225608381,0.04499]]');
INSERT INTO turngate.entries VALUES ('"host\nexample-host"', '{"lastStartAtMs":1767225600362}');
INSERT INTO turngate.entries VALUES ('"profile\nbuilder"', '[[22982656,1767225608381,22850000,38414336]]');
INSERT INTO turngate.entries VALUES ('"profile\nbuilder\ntools"', '[[15431680,1767225608381,15431680]]');
INSERT INTO turngate.entries VALUES ('"queue"', '{"nextSeq":257}');
INSERT INTO turngate.entries VALUES ('"quota\nmodel\nlarge\nbusy"', '{"cooldown":{"untilMs":1767229209523,"successes":0}}');
INSERT INTO turngate.entries VALUES ('"quota\nprovider\nmetered"', '{"requests":{"spent":1,"atMs":1767225608394,"perMinute":1,"capacity":1},"tokens":{"spent":1100,"atMs":1767225608411,"perMinute":100,"capacity":100}}');
INSERT INTO turngate.entries VALUES ('"quota\ntenantRequests\nacme"', '{"tokens":{"spent":34,"atMs":1767225608436,"perMinute":1000,"capacity":1000}}');
INSERT INTO turngate.entries VALUES ('"settings"', '{"paceByHostLoad":false,"maxRunningTurns":2,"providers":{"metered":{"requestsPerMinute":1,"tokensPerMinute":100,"inputPricePerMillion":0.5}},"tenants":{"acme":{"weight":2,"tokensPerMinute":1000}},"pools":{"browsers":{"maxConcurrent":1}}}');
INSERT INTO turngate.fleet VALUES (true, 0, NULL, NULL, NULL, NULL, '[]');
INSERT INTO turngate.payloads VALUES (2, '{"text":"naïve 🙂 \"quoted\"\n"}');
INSERT INTO turngate.payloads VALUES (8, '[1,null,{"to":"someone"}]');
INSERT INTO turngate.payloads VALUES (10, '"next"');
INSERT INTO turngate.payloads VALUES (11, '0');
INSERT INTO turngate.payloads VALUES (14, '"second"');
INSERT INTO turngate.schema_version VALUES (3);
INSERT INTO turngate.turns VALUES (1, '"measured"', 'ended', NULL, NULL, 1767225608381, '{"leaseMs":600000,"profile":"builder","startNow":true}', '{"state":"ended","age":1,"attempt":1,"submittedWallMs":1767225600362,"submittedAtMs":1767225600362,"startNow":true,"host":"example-host","startedAtMs":1767225600362,"startedWallMs":1767225600362,"process":{"pid":26826,"startTime":"c89a1536-d4be-4789-b45e-2169da79e047:821070"},"peakBytes":38414336,"cpuMs":337,"outcome":"completed","endedWallMs":1767225608381}', NULL, NULL, NULL, NULL, 'turn', 'normal', 'completed', '
MEASURED');
INSERT INTO turngate.turns VALUES (2, '"completed"', 'ended', NULL, NULL, 1767225608412, '{"leaseMs":600000,"provider":"metered","estimatedTokens":50,"payloadDigest":"9ktdaqjPdrxH5lli7jECFI"}', '{"state":"ended","age":2,"attempt":1,"submittedWallMs":1767225608394,"submittedAtMs":1767225608394,"host":"example-host","startedAtMs":1767225608394,"startedWallMs":1767225608394,"usage":{"inputTokens":40000,"outputTokens":10000},"outcome":"completed","endedWallMs":1767225608412}', NULL, NULL, '"metered"', NULL, 'turn', 'normal', 'completed', '
COMPLETED');
INSERT INTO turngate.turns VALUES (3, '"failed"', 'ended', NULL, NULL, 1767225608419, '{"leaseMs":600000}', '{"state":"ended","age":3,"attempt":1,"submittedWallMs":1767225608416,"submittedAtMs":1767225608416,"host":"example-host","startedAtMs":1767225608416,"startedWallMs":1767225608416,"outcome":"failed","endReason":{"code":"error","message":"It failed"},"endedWallMs":1767225608419}', NULL, NULL, NULL, NULL, 'turn', 'normal', 'failed', '
FAILED');
INSERT INTO turngate.turns VALUES (4, '"cancelled"', 'ended', NULL, NULL, 1767225608425, '{"leaseMs":600000}', '{"state":"ended","age":4,"attempt":1,"submittedWallMs":1767225608422,"submittedAtMs":1767225608422,"host":"example-host","startedAtMs":1767225608422,"startedWallMs":1767225608422,"outcome":"cancelled","endReason":{"code":"stopped","message":"It cancelled"},"endedWallMs":1767225608425}', NULL, NULL, NULL, NULL, 'turn', 'normal', 'cancelled', '
CANCELLED');
INSERT INTO turngate.turns VALUES (5, '"suspended"', 'suspended', '"main"', NULL, NULL, '{"leaseMs":600000,"threadId":"main","tenant":"acme","priority":"interactive","runTimeoutMs":3600000}', '{"state":"suspended","age":5,"attempt":1,"submittedWallMs":1767225608428,"priority":"interactive","submittedAtMs":1767225608428,"tenant":"acme","host":"example-host","startedAtMs":1767225608428,"startedWallMs":1767225608428,"runLeftMs":3599990,"waiting":["delegated",1767225608438],"requestUsage":{"inputTokens":30,"outputTokens":4},"suspendedWallMs":[[1767225608439]]}', NULL, NULL, NULL, '"acme"', 'turn', 'interactive', NULL, '
MAIN
SUSPENDED');
INSERT INTO turngate.turns VALUES (6, '"asked"', 'ended', NULL, NULL, 1767225608436, '{"leaseMs":600000,"kind":"request","parentId":"suspended"}', '{"state":"ended","age":5,"attempt":1,"submittedWallMs":1767225608432,"priority":"interactive","tenant":"acme","host":"example-host","startedAtMs":1767225608432,"startedWallMs":1767225608432,"usage":{"inputTokens":30,"outputTokens":4},"outcome":"completed","endedWallMs":1767225608436}', '"suspended"', NULL, NULL, '"acme"', 'request', 'interactive', 'completed', '
ASKED');
INSERT INTO turngate.turns VALUES (7, '"running"', 'running', NULL, NULL, NULL, '{"leaseMs":600000,"parentId":"suspended","blocksParent":true,"pools":["browsers"],"label":"a child"}', '{"state":"running","age":5,"attempt":1,"submittedWallMs":1767225608439,"priority":"interactive","submittedAtMs":1767225608438,"tenant":"acme","host":"example-host","startedAtMs":1767225608438,"startedWallMs":1767225608439}', '"suspended"', NULL, NULL, '"acme"', 'turn', 'interactive', NULL, 'A CHILD
RUNNING');
INSERT INTO turngate.turns VALUES (8, '"working"', 'running', NULL, '"mailer"', NULL, '{"worker":"mailer","ifLost":"requeue","payloadDigest":"5daFAntzLV5l9LfubUUZ7C"}', '{"state":"running","age":8,"attempt":1,"submittedWallMs":1767225608443,"submittedAtMs":1767225608443,"waitedMs":{"holder_away":4},"startedAtMs":1767225608447,"startedWallMs":1767225608448,"host":"example-host","instance":"example-host","acknowledgedBy":"one","maxAttempts":5}', NULL, NULL, NULL, NULL, 'turn', 'normal', NULL, '
WORKING');
INSERT INTO turngate.turns VALUES (9, '"expired"', 'ended', NULL, NULL, 1767225609459, '{"leaseMs":600000,"waitTimeoutMs":1000}', '{"state":"ended","age":9,"attempt":0,"submittedWallMs":1767225608458,"submittedAtMs":1767225608458,"expiresAtAwakeMs":1767225609458,"host":"example-host","waitedMs":{"capacity":1001},"outcome":"expired","endedWallMs":1767225609459}', NULL, NULL, NULL, NULL, 'turn', 'normal', 'expired', '
EXPIRED');
INSERT INTO turngate.turns VALUES (10, '"queued"', 'waiting', NULL, '"mailer"', NULL, '{"worker":"mailer","payloadDigest":"yhcztc3qLvzSjLNXslNJj5"}', '{"state":"waiting","age":10,"attempt":0,"submittedWallMs":1767225609466,"submittedAtMs":1767225609466,"waiting":["capacity",1767225609466]}', NULL, NULL, NULL, NULL, 'turn', 'normal', NULL, '
QUEUED');
INSERT INTO turngate.turns VALUES (11, '"held"', 'waiting', NULL, '"mailer"', NULL, '{"worker":"mailer","held":true,"payloadDigest":"X-zrZv_IbzjZUnhsbWlsec"}', '{"state":"waiting","age":11,"attempt":0,"submittedWallMs":1767225609475,"submittedAtMs":1767225609475,"held":true,"waiting":["held",1767225609475]}', NULL, NULL, NULL, NULL, 'turn', 'normal', NULL, '
HELD');
INSERT INTO turngate.turns VALUES (12, '"preparing"', 'waiting', NULL, NULL, NULL, '{"leaseMs":600000,"preparing":true}', '{"state":"waiting","age":12,"attempt":0,"submittedWallMs":1767225609483,"submittedAtMs":1767225609483,"preparing":true,"host":"example-host","waiting":["preparing",1767225609483]}', NULL, NULL, NULL, NULL, 'turn', 'normal', NULL, '
PREPARING');
INSERT INTO turngate.turns VALUES (13, '"behind"', 'waiting', '"main"', NULL, NULL, '{"leaseMs":600000,"threadId":"main"}', '{"state":"waiting","age":14,"attempt":0,"submittedWallMs":1767225609490,"submittedAtMs":1767225609490,"host":"example-host","waitedMs":{"thread_order":18},"waiting":["thread_order",1767225609508],"place":14}', NULL, NULL, NULL, NULL, 'turn', 'normal', NULL, '
MAIN
BEHIND');
INSERT INTO turngate.turns VALUES (14, '"edited"', 'waiting', '"main"', '"mailer"', NULL, '{"threadId":"main","worker":"mailer","label":"first","payloadDigest":"3l8sv0wQoNFG8qZxqsNj6G"}', '{"state":"waiting","age":13,"attempt":0,"submittedWallMs":1767225609493,"submittedAtMs":1767225609493,"waitedMs":{"thread_order":15},"waiting":["thread_order",1767225609508],"priority":"background","label":"Second","payloadUpdated":true,"payloadDigest":"OORStWpj2bXzlzVMvSB7Dl","place":13}', NULL, NULL, NULL, NULL, 'turn', 'background', NULL, 'SECOND
MAIN
EDITED');
INSERT INTO turngate.turns VALUES (15, '"rationed"', 'waiting', NULL, NULL, NULL, '{"leaseMs":600000,"kind":"request","provider":"metered","estimatedTokens":50}', '{"state":"waiting","age":15,"attempt":0,"submittedWallMs":1767225609515,"host":"example-host","waiting":["rate_limit",1767225609515]}', NULL, NULL, '"metered"', NULL, 'request', 'normal', NULL, '
RATIONED');
ALTER TABLE ONLY turngate.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (key);
ALTER TABLE ONLY turngate.fleet
    ADD CONSTRAINT fleet_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY turngate.payloads
    ADD CONSTRAINT payloads_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY turngate.timeline_notes
    ADD CONSTRAINT timeline_notes_pkey PRIMARY KEY (at_wall_ms);
ALTER TABLE ONLY turngate.turns
    ADD CONSTRAINT turns_id_key UNIQUE (id);
ALTER TABLE ONLY turngate.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (seq);
CREATE INDEX live_turns ON turngate.turns USING btree (seq) WHERE (ended_wall_ms IS NULL);
CREATE INDEX requests_and_tools_by_end ON turngate.turns USING btree (ended_wall_ms, seq) WHERE ((ended_wall_ms IS NOT NULL) AND (kind <> 'turn'::text));
CREATE INDEX turns_by_caller ON turngate.turns USING btree (caller_id, seq) WHERE (caller_id IS NOT NULL);
CREATE INDEX turns_by_end ON turngate.turns USING btree (ended_wall_ms, seq) WHERE ((ended_wall_ms IS NOT NULL) AND (kind = 'turn'::text));
CREATE INDEX turns_by_parent ON turngate.turns USING btree (parent_id, seq) WHERE (parent_id IS NOT NULL);
