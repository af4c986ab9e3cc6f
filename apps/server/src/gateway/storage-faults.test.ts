import { once } from "node:events";
import { createServer } from "node:http";
import { TurngateError } from "@turngate/contracts";
import { createRemoteGate } from "@turngate/gate";
import { expect, onTestFinished, test } from "vitest";
import { cacheSettings } from "../settings-cache.ts";
import { answer, CHAT, serveGateway, USAGE } from "../testing/provider.ts";
import { makeGateway } from "./gateway.ts";

/** A gateway before a real service, whose first submits land and are then reported as failed. */
async function serveWithFailedSubmits(failures) {
  const server = await serveGateway((response) => answer(response, 200, USAGE), { provider: { maxConcurrent: 1 } });
  const send = async ({ url, ...init }) => {
    const { status, body } = await fetch(url, init);
    return { status, body };
  };
  let real;
  const remote = await createRemoteGate({ dataDir: server.dataDir }, send, (transport) => (real = transport));
  let submits = 0;
  const call = async (name, input, options) => {
    const output = await real.call(name, input, options);
    if (name === "submit" && ++submits <= failures) throw new TurngateError("storage_failed", "The commit failed");
    return output;
  };
  const settings = cacheSettings({ ...real, call }, 0);
  const gateway = makeGateway({ settings, checkSite() {}, roleOf: () => "client" });
  const front = createServer(gateway.take);
  await once(front.listen(0, "127.0.0.1"), "listening");
  onTestFinished(async () => {
    await gateway.close();
    await remote.close();
    front.close().closeAllConnections();
  });
  const url = `http://127.0.0.1:${front.address().port}/gateway/p${CHAT}`;
  return { server, post: () => fetch(url, { method: "POST", body: '{"model":"m"}' }) };
}

test.each([
  ["once", 1, 200, "completed"],
  ["each time", Infinity, 503, "cancelled"],
])("a submit that lands but reports failure %s keeps no slot", async (_, failures, status, outcome) => {
  const { server, post } = await serveWithFailedSubmits(failures);
  expect((await post()).status).toBe(status);
  // Left to its lease, the request would end `lost`.
  expect(await server.reach("ended", 1)).toMatchObject([{ outcome }]);
  expect((await server.call(CHAT)).status).toBe(200);
});
