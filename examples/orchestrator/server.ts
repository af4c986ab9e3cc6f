import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { Database } from "./database.ts";
import { mockProvider } from "./mock-provider.ts";
import { queueIn, startOrchestrator } from "./orchestrator.ts";
import { answer } from "./routes.ts";

const [directory = "data", port = "8080"] = process.argv.slice(2);
const { MODEL_URL, MODEL_KEY = "none", MODEL = "mock" } = process.env;

/** Serves on loopback until the scope closes, and gives the address. */
const listen = Effect.fnUntraced(function* (
  at: number,
  serve: (request: IncomingMessage, response: ServerResponse) => Promise<void>,
) {
  const server = createServer((request, response) => {
    serve(request, response).catch((error) => {
      response.writeHead(error.status ?? 500).end(`${JSON.stringify({ error: error.message })}\n`);
    });
  });
  yield* Effect.addFinalizer(() => Effect.sync(() => server.close().closeAllConnections()));
  yield* Effect.promise(() => once(server.listen(at, "127.0.0.1"), "listening"));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});

const main = Effect.gen(function* () {
  const db = new Database(join(directory, "app.db"));
  yield* Effect.addFinalizer(() => Effect.sync(() => db.close()));
  const baseURL = MODEL_URL ?? `${yield* listen(0, mockProvider)}/v1`;
  const orchestrator = yield* startOrchestrator(db, { baseURL, apiKey: MODEL_KEY, name: MODEL });
  const url = yield* listen(Number(port), async (request, response) => {
    const { status, body } = await Effect.runPromise(answer(db, orchestrator, request));
    response.writeHead(status, { "content-type": "application/json" }).end(`${JSON.stringify(body)}\n`);
  });
  console.log(url);
  yield* Effect.promise(() => Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]));
});

mkdirSync(directory, { recursive: true });
await Effect.runPromise(main.pipe(Effect.scoped, Effect.provide(queueIn(join(directory, "queue")))));
