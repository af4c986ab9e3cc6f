import { describe } from "vitest";
import { startAgent } from "./testing/agent.ts";
import { test } from "./testing/sandbox.ts";

/** Stands in for a server of an earlier release: it states no API version, and records each call. */
const OLDER_SERVER = `
  const fs = require("node:fs");
  fs.mkdirSync("data");
  fs.writeFileSync("data/operator.token", "o".repeat(32));
  const server = require("node:http").createServer((request, response) => {
    fs.appendFileSync("calls", request.method + " " + request.url + "\\n");
    response.end('{"isDone":true}\\n');
  });
  server.listen(0, "127.0.0.1", () => {
    const url = "http://127.0.0.1:" + server.address().port;
    fs.writeFileSync("data/server.json", JSON.stringify({ url, pid: process.pid }));
    console.log("ready");
  });`;

async function serveOlder(box) {
  const older = box.spawn(process.execPath, ["-e", OLDER_SERVER]);
  await older.prints("ready");
  return older;
}

describe("a server that was not restarted after an upgrade", () => {
  test.for(["status", "cancel a", "cooldown clear p", "tokens rotate", "run -- true", "serve --detach --port 0"])(
    "is named by %s, which changes nothing",
    async (line, { box, expect }) => {
      await serveOlder(box);
      const { code, stderr } = await box.cli(...line.split(" "));
      expect(code).not.toBe(0);
      expect(stderr).toMatch(/older turngate.*turngate stop/);
      expect(box.read("calls")).toMatch(/^(GET .*\n)+$/);
    },
  );

  test("holds up no agent, and still hears of the stop that frees a slot", async ({ box, expect }) => {
    await serveOlder(box);
    const session = startAgent(box, "claude").session("a");
    expect((await session.prompt()).stdout).toMatch(/not gating.*older turngate.*turngate stop/);
    await session.stop();
    expect(box.read("calls").match(/^POST /gm)).toHaveLength(2);
  });

  test("can be stopped", async ({ box, expect }) => {
    const older = await serveOlder(box);
    expect(await box.cli("stop")).toMatchObject({ code: 0, stdout: expect.stringContaining("Stopped") });
    expect((await older.done).signal).toBe("SIGTERM");
  });
});
