import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished } from "vitest";
import { test } from "../testing/sandbox.ts";

test("a run whose parent ends just before the submit runs on its own", async ({ box }) => {
  await box.serve("--max-running", "1");
  const outer = await box.job("outer");
  await outer.running();
  let released: Promise<unknown> | undefined;
  const relay = createServer(async (incoming, reply) => {
    const { method, url, headers } = incoming;
    if (method === "POST" && url === "/v1/turns") released ??= outer.release();
    await released;
    const onward = request(`${box.url}${url}`, { method, headers }, (answer) => {
      answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    incoming.pipe(onward.on("error", () => reply.destroy()));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void relay.close());
  await once(relay, "listening");
  const inner = box.start(["run", "--label", "inner", "echo", "alone"], {
    TURNGATE_URL: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
    TURNGATE_TOKEN: box.read("data/client.token"),
    TURNGATE_TURN_ID: outer.id,
  });
  expect(await inner.done).toMatchObject({ code: 0, stdout: "alone\n", stderr: "" });
  expect(await box.turn("inner")).toMatchObject({ parentId: null });
});
