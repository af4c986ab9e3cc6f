import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { hasPostgres, PASSWORD, startPostgres } from "../../../packages/store/src/testing/postgres.mjs";
import { startAgent } from "./testing/agent.ts";
import { test, until } from "./testing/sandbox.ts";

/** A plain word, so that nothing hides it merely for its shape. */
const MARKER = "plantedsecret";

/** A collector of spans and metrics, and a provider that quotes the caller's key in its refusals, as real ones do. */
async function outside() {
  const exported = [];
  const calls = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const isExport = /^\/v1\/(traces|metrics|logs)/.test(request.url);
    (isExport ? exported : calls).push(body);
    const status = isExport ? 200 : ([429, 200, 401][calls.length - 1] ?? 500);
    const reply = status === 200 ? {} : { error: { message: `Refused ${request.headers.authorization}: ${body}` } };
    response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "20" });
    response.end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, exported, calls };
}

async function plant(box, provider) {
  const env = { API_KEY: MARKER };
  const commands = [
    ["env", `API_KEY=${MARKER}`, "true"],
    ["true", MARKER, `--token=${MARKER}`],
    ["false", "-p", `Log in with ${MARKER}`],
    ["sh", "-c", `export KEY=${MARKER}; echo ${MARKER} >/dev/null; exit 3`],
    ["sh", "-s", "one", MARKER],
    [process.execPath, "-e", `"${MARKER}"`],
    [`API_KEY=${MARKER}`, "true"],
    [`curl -H 'key: ${MARKER}' example/${MARKER}`],
  ];
  const runs = commands.map((words) => box.start(["run", "--", ...words], env));
  for (const run of runs) run.child.stdin.end();
  await Promise.all(runs.map(({ done }) => done));
  const list = box.write("list", `${MARKER}\nUse the key ${MARKER}\n`);
  await box.start(["batch", list, "--", "false", "{}"], env).done;
  await box.start(["batch", list, "--", "{}"], env).done;

  for (const name of ["claude", "codex", "gemini"]) {
    const session = startAgent(box, name, { env, args: [MARKER] }).session(name);
    await session.prompt({ prompt: `Use ${MARKER}` });
    for (const command of [`KEY=${MARKER} npm test -- ${MARKER}`, `./deploy.sh ${MARKER}`, `curl -u ${MARKER} x`]) {
      await session.before(command, { tool_use_id: "call" });
      await session.after(command, { tool_use_id: "call", tool_response: MARKER });
    }
    await session.stop({ last_assistant_message: MARKER });
  }

  await box.cli("providers", "add", "p", "--upstream", provider.url);
  for (const path of ["chat/completions", "chat/completions", "models"]) {
    const reply = await fetch(`${box.url}/gateway/p/v1/${path}?key=${MARKER}`, {
      method: "POST",
      headers: { authorization: `Bearer ${MARKER}`, "x-api-key": MARKER, cookie: MARKER },
      body: JSON.stringify({ model: "m", messages: [{ role: "user", content: MARKER }] }),
    });
    await reply.text();
  }
  expect(provider.calls).toHaveLength(4);
}

/** All that a client can ask for, by where it came from. */
async function replies(box) {
  const headers = { authorization: `Bearer ${box.read("data/client.token").trim()}` };
  const turns = await box.turns();
  expect(new Set(turns.map(({ kind }) => kind))).toEqual(new Set(["turn", "tool", "request"]));
  const paths = [
    "status",
    "settings",
    "turns",
    "report",
    "timeline",
    "timeline/detail",
    "cooldowns",
    ...turns.map(({ id }) => `turns/${id}`),
  ];
  const found = {};
  for (const path of [...paths.map((each) => `/v1/${each}`), "/metrics"]) {
    const reply = await fetch(box.url + path, { headers });
    expect(reply.status, path).toBe(200);
    found[path] = await reply.text();
  }
  return found;
}

const filesOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), "latin1")]),
  );

async function findLeaks(box, secrets, flags = []) {
  const provider = await outside();
  const telemetry = { OTEL_EXPORTER_OTLP_ENDPOINT: provider.url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" };
  const server = box.start(["serve", "--port", "0", ...flags], telemetry);
  await server.prints("Controls:");
  await until(() => box.status().catch(() => false));
  await plant(box, provider);
  const places = { ...(await replies(box)), ...filesOf(box.dataDir) };
  server.child.kill("SIGTERM");
  const { stdout, stderr } = await server.done;
  const exported = provider.exported.join();
  expect(exported).toMatch(/resourceSpans/);
  expect(exported).toMatch(/resourceMetrics/);
  return Object.entries({ ...places, stdout, stderr, exported }).flatMap(([place, content]) =>
    secrets.flatMap(
      (secret) => content.match(new RegExp(`.{0,60}${secret}`))?.map((line) => `${place}: ${line}`) ?? [],
    ),
  );
}

test("case 96: a secret reaches no file, log, metric, span or reply", async ({ box }) => {
  expect(await findLeaks(box, [MARKER])).toEqual([]);
});

test.skipIf(!hasPostgres())("nor does it in a fleet, or the password of the fleet's store", async ({ box }) => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  expect(await findLeaks(box, [MARKER, PASSWORD], ["--store", await postgres.newDatabase()])).toEqual([]);
});

test("case 96: the default label is the program, its subcommand, the project and a batch item's number", async ({
  box,
}) => {
  await box.serve("--max-running", "1");
  await box.cli("run", "--", "env", "A=1", "git", "version", "--build-options");
  await box.cli("batch", box.write("list", "# Note\none\n"), "--", "echo");
  const project = basename(box.dir);
  expect((await box.turns()).map(({ label }) => label)).toEqual([
    `git version in ${project}`,
    `echo in ${project}, line 2`,
  ]);
});
