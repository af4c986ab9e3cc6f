import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { agentNamed } from "@turngate/agents";
import { describe, expect } from "vitest";
import { CLI, test, until } from "../testing/sandbox.ts";

const PROMPT = { message: { role: "user" } };

/** Loads the extension as pi does, for one session. */
async function openPi(box, id, command = [process.execPath, CLI, "hook", "pi", "--data-dir", box.dataDir]) {
  const file = box.write(`${id}.mjs`, agentNamed("pi").config.wiring.plugin(command));
  const handlers = new Map();
  await (await import(pathToFileURL(file).href)).default({ on: (name, handler) => handlers.set(name, handler) });
  const run = new AbortController();
  const screen = { widget: undefined, warnings: [] };
  const context = {
    cwd: box.dir,
    mode: "tui",
    hasUI: true,
    signal: run.signal,
    sessionManager: { getSessionId: () => id },
    ui: { notify: (text) => screen.warnings.push(text), setWidget: (_, lines) => (screen.widget = lines?.[0]) },
    abort: () => run.abort(),
  };
  return { screen, context, emit: (name, event = {}) => handlers.get(name)(event, context) };
}

describe.concurrent("pi's extension", () => {
  test("shows a prompt's place as it changes, and gives it up on Esc or a cancel", async ({ box }) => {
    await box.serve("--max-running", "1");
    const [a, b, c] = await Promise.all(["a", "b", "c"].map((id) => openPi(box, id)));
    await a.emit("message_end", PROMPT);
    const second = b.emit("message_end", PROMPT);
    const first = await until(() => b.screen.widget);
    const third = c.emit("message_end", PROMPT);
    const placeOf = (line) => /\S+ in line/.exec(line)?.[0];
    expect(placeOf(await until(() => c.screen.widget))).not.toBe(placeOf(first));

    b.context.abort();
    await second;
    await b.emit("agent_settled", { aborted: true });
    expect(b.screen).toEqual({ widget: undefined, warnings: [] });
    await until(() => placeOf(c.screen.widget) === placeOf(first));
    await box.cli("cancel", (await box.turns())[2].id);
    await third;
    expect([c.context.signal.aborted, c.screen.warnings.length]).toEqual([true, 1]);

    await a.emit("message_end", { message: { role: "assistant", stopReason: "error" } });
    await a.emit("agent_settled");
    expect((await box.turns()).map(({ outcome }) => outcome)).toEqual(["failed", "cancelled", "cancelled"]);
  });

  test("blocks nothing, and warns once, if the hook is gone, crashes or prints nonsense", async ({ box }) => {
    const commands = [[join(box.dir, "gone")], ["/bin/sh", "-c", "kill -9 $$"], ["/bin/sh", "-c", "echo '{ no'"]];
    for (const [index, command] of commands.entries()) {
      const { emit, screen, context } = await openPi(box, `s${index}`, command);
      await emit("message_end", PROMPT);
      expect(
        await emit("tool_call", { toolName: "bash", toolCallId: "1", input: { command: "make" } }),
      ).toBeUndefined();
      expect([context.signal.aborted, screen.warnings]).toEqual([false, [expect.stringContaining("not gated")]]);
    }
  });
});
