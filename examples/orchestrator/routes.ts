// The server's own HTTP API.
import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import * as Effect from "effect/Effect";
import { MAX_RESIDENTS } from "./agents.ts";
import type { Database } from "./database.ts";
import type { Orchestrator } from "./orchestrator.ts";

const MAX_BODY_BYTES = 65_536;

const reply = (status: number, body: object) => ({ status, body });
const refuse = (status: number, error: string) => reply(status, { error });

export const answer = Effect.fnUntraced(function* (db: Database, orchestrator: Orchestrator, request: IncomingMessage) {
  const route = `${request.method} ${request.url}`;
  if (route.startsWith("GET /runs/")) {
    const run = db.run(route.slice("GET /runs/".length));
    return run === undefined ? refuse(404, "No such run") : reply(200, yield* orchestrator.show(run));
  }
  if (route.startsWith("DELETE /threads/"))
    return reply(200, yield* orchestrator.cancelThread(route.slice("DELETE /threads/".length)));
  if (route !== "POST /messages" && route !== "POST /schedules") return refuse(404, "No such route");
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES))
    return refuse(413, `Content-Length: give one of at most ${MAX_BODY_BYTES}`);

  // Checked before the commit: a stored run that turngate refused would be refused again at every start.
  const { threadId, prompt, inMs } = Object(yield* Effect.promise(() => json(request).catch(() => null)));
  if (typeof prompt !== "string") return refuse(400, "prompt: give a string, in a JSON object");
  const id = randomUUID();
  if (route === "POST /schedules") {
    if (!Number.isSafeInteger(inMs)) return refuse(400, "inMs: give a whole number");
    db.addSchedule(id, prompt, Date.now() + inMs);
    return reply(202, { id });
  }
  if (typeof threadId !== "string" || !/^[\w-]{1,64}$/.test(threadId))
    return refuse(400, "threadId: give 1 to 64 letters, digits or dashes");
  if (new Set([...db.busyChats(), threadId]).size > MAX_RESIDENTS)
    return refuse(429, `${MAX_RESIDENTS} chats are busy already: try again later`);
  const run = db.addRun({ id, threadId, prompt, source: "chat" });
  yield* orchestrator.submit(run);
  return reply(202, yield* orchestrator.show(run));
});
