import { AGENTS } from "@turngate/agents";
import { expect, test } from "vitest";
import { START_TIMEOUT_MS } from "../background/detach.ts";
import { SILENCE_MS } from "./deliver.ts";

const startingHooks = AGENTS.flatMap(({ name, running }) =>
  running.hooks
    .filter(
      ({ event }) =>
        !/end|close/.test(running.decode({ hook_event_name: event, session_id: "s" }, {})?.type.replace("-end", "")),
    )
    .map((hook) => ({ name, ...hook })),
);

test.each(startingHooks)("$name lets its $event hook outlast a slow start of the server", ({ timeoutMs }) => {
  expect(timeoutMs).toBeGreaterThan(START_TIMEOUT_MS + SILENCE_MS);
});
