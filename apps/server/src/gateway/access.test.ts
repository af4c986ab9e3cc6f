import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { answer, CHAT, serveGateway, USAGE } from "../testing/provider.ts";

const ok = (response) => answer(response, 200, USAGE);
const NOBODY = 65_534;
const CALL = `
  const [url, uid, token] = process.argv.slice(1);
  process.setuid(Number(uid));
  const init = { method: "POST", headers: { "x-turngate-token": token }, body: "{}" };
  fetch(url, init).then(({ status }) => console.log(String(status)));`;

// Only root can call as another user.
test.runIf(process.platform === "linux" && process.geteuid() === 0)(
  "case 103: another user of the machine needs a token, on any path",
  async () => {
    const gate = await serveGateway(ok);
    const statusOf = async (path, uid, token = "") => {
      const args = ["-e", CALL, `${gate.url}/gateway/p${path}`, `${uid}`, token];
      return Number((await promisify(execFile)(process.execPath, args)).stdout);
    };
    expect([await statusOf(CHAT, NOBODY), await statusOf("/api/delete", NOBODY)]).toEqual([401, 401]);
    expect(gate.seen).toEqual([]);
    expect([await statusOf(CHAT, NOBODY, gate.tokens.client), await statusOf(CHAT, 0)]).toEqual([200, 200]);
  },
);

test.each(["x-real-ip", "via", "x-forwarded-host", "x-forwarded-proto"])(
  "case 103: a proxy that adds only %s needs a token",
  async (name) => {
    const gate = await serveGateway(ok);
    expect((await gate.call(CHAT, undefined, { [name]: "192.0.2.1" })).status).toBe(401);
  },
);
