import { mkdtemp, readFile, rm } from "node:fs/promises";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { startServer } from "../index.ts";

export async function makeDataDir() {
  const dataDir = await mkdtemp(join(tmpdir(), "turngate-server-"));
  onTestFinished(() => rm(dataDir, { recursive: true, force: true }));
  return dataDir;
}

/** A real server that closes with the test. Its callers send the path and the headers just as given. */
export async function serve(options = {}) {
  const dataDir = options.dataDir ?? (await makeDataDir());
  const server = await startServer({ port: 0, durability: "process", ...options, dataDir });
  onTestFinished(() => server.close());
  const { hostname, port } = new URL(server.url);
  const tokens = {
    client: await readFile(join(dataDir, "client.token"), "utf8"),
    operator: await readFile(join(dataDir, "operator.token"), "utf8"),
  };

  const callerWith = (credentials) => (method, path, body, headers) =>
    new Promise((resolve, reject) => {
      const options = { hostname, port, method, path, agent: false, headers: { ...credentials, ...headers } };
      const sent = request(options, (reply) =>
        text(reply).then(
          (json) => resolve({ status: reply.statusCode, headers: reply.headers, body: json && JSON.parse(json) }),
          reject,
        ),
      );
      sent.on("error", reject);
      sent.end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
    });

  return {
    ...server,
    dataDir,
    port: Number(port),
    tokens,
    headers: { authorization: `Bearer ${tokens.client}` },
    anyone: callerWith({}),
    client: callerWith({ authorization: `Bearer ${tokens.client}` }),
    operator: callerWith({ authorization: `Bearer ${tokens.operator}` }),
  };
}

export function problem(status, code, field) {
  return {
    status,
    headers: { "content-type": "application/problem+json" },
    body: { status, code, ...(field === undefined ? {} : { field }) },
  };
}
