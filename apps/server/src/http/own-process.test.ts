import { execFile, spawn, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { HOOK_PATH } from "@turngate/agents";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { serve } from "../testing/harness.ts";

const NOBODY = 65_534;
const POST = `
  const [url, token, json] = process.argv.slice(1);
  process.setuid(${NOBODY});
  const headers = { authorization: "Bearer " + token };
  const body = json.replace('"its own"', process.pid);
  fetch(url, { method: "POST", headers, body }).then((reply) => reply.text().then(() => console.log(String(reply.status))));`;

async function postAsNobody(url, token, body) {
  return Number((await promisify(execFile)(process.execPath, ["-e", POST, url, token, JSON.stringify(body)])).stdout);
}

function processOfRoot() {
  const child = spawn("sleep", ["60"]);
  onTestFinished(() => void child.kill());
  return child.pid;
}

// Only root can call as another user.
describe.runIf(process.platform === "linux" && process.geteuid() === 0)("case 106", () => {
  test.for(["linux", "freebsd"])(
    "on %s a client registers its own user's process, and no other's",
    async (platform, t) => {
      t.skip(platform !== "linux" && spawnSync("lsof", ["-v"]).error !== undefined, "lsof is not installed");
      const server = await serve();
      await server.client("POST", "/v1/turns", { id: "a" });
      const pretence = vi.spyOn(process, "platform", "get").mockReturnValue(platform);
      onTestFinished(() => pretence.mockRestore());
      const statusOf = (token, pid) => postAsNobody(`${server.url}/v1/turns/a/renew`, token, { pid });
      const pid = processOfRoot();
      expect(await statusOf(server.tokens.client, pid)).toBe(403);
      expect(await statusOf(server.tokens.operator, pid)).toBe(200);
      expect(await statusOf(server.tokens.client, "its own")).toBe(200);
    },
  );

  test("a client's hook cannot name another user's process as its agent", async () => {
    const server = await serve();
    const hook = { agent: "claude", type: "prompt", atMs: 0, pid: processOfRoot(), parentPid: process.pid };
    const agentOfPrompt = async (token, session) => {
      expect(await postAsNobody(server.url + HOOK_PATH, token, { ...hook, session })).toBe(200);
      const { body } = await server.operator("GET", "/v1/status");
      return body.hosts[0].sessions.find(({ threadId }) => threadId === session).pid;
    };
    expect(await agentOfPrompt(server.tokens.client, "a")).toBe(null);
    expect(await agentOfPrompt(server.tokens.operator, "b")).toBe(process.pid);
  });
});
