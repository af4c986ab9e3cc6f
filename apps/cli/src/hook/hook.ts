import { existsSync, readSync } from "node:fs";
import { resolve } from "node:path";
import { AGENTS, type Agent, agentNamed, describeProcess, HOOK_BOUNDS, type HookCall, isShell } from "@turngate/agents";
import { isJsonObject, messageOf } from "@turngate/contracts";
import { defaultDataDir } from "@turngate/gate/discovery";
import { defineCommand, UsageError } from "../arguments.ts";
import { addressesIn, readUndos, undosFileOf } from "../setup/undo.ts";
import { say, writeAside } from "../terminal/output.ts";
import { plain } from "../terminal/text.ts";
import { deliver } from "./deliver.ts";
import { outageOf } from "./outage.ts";

const NAMES = AGENTS.map(({ name }) => name).join(", ");

/** `process.stdin` is slow to set up, and is needed only where a plain read does not work. */
async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(65_536);
      const length = readSync(0, chunk);
      if (length === 0) break;
      chunks.push(chunk.subarray(0, length));
    }
  } catch {
    for await (const chunk of process.stdin) chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function readPayload(): Promise<Record<string, unknown>> {
  const input = await readInput();
  try {
    const payload: unknown = JSON.parse(new TextDecoder().decode(input));
    if (isJsonObject(payload)) return payload;
  } catch {
    // The parser's message would quote the prompt.
  }
  throw new UsageError("Standard input must be one of the agent's hook events, as a JSON object.");
}

/** The agent is the nearest process above this one that is no shell. */
async function findAgent(): Promise<number | undefined> {
  let found = await describeProcess(process.ppid);
  while (found !== undefined && isShell(found.args[0])) found = await describeProcess(found.parentPid);
  return found?.pid;
}

/** Only a routed agent loads the check. `reach` gives the reason, if the server cannot be reached. */
async function routingRefusal(
  agent: Agent,
  given: string | undefined,
  reach: () => Promise<string | undefined>,
): Promise<object | undefined> {
  const dataDir = resolve(given ?? defaultDataDir());
  if (!existsSync(undosFileOf(dataDir))) return undefined;
  let danger: string | undefined;
  try {
    const undos = readUndos(dataDir);
    if (Object.values(undos).some((undo) => undo.agent === agent.name && addressesIn(undo).length > 0)) {
      const [{ misrouting }, pid] = await Promise.all([import("./misrouting.ts"), findAgent()]);
      danger = await misrouting({ agent, pid, dataDir, failure: await reach() }, undos);
    }
  } catch (error) {
    danger = `It cannot tell where the agent's calls would go. ${messageOf(error)}`;
  }
  return danger === undefined ? undefined : agent.running.refusal(plain(`turngate stopped this. ${danger}`), "prompt");
}

async function startServer(dataDir: string | undefined): Promise<string | undefined> {
  const { ensureServer } = await import("../background/detach.ts");
  return ensureServer(dataDir).then(() => undefined, messageOf);
}

const printLine = (output: object): void => writeAside(`${JSON.stringify(output)}\n`, 1);

/** An agent that redraws the line is told each change. A log is spared those of the figures, which change all the time. */
function waitShower({ running }: Agent): (reason: string) => void {
  let shown: string | undefined;
  return (reason) => {
    const gist = running.progress ? reason : reason.replace(/[\d.]+/g, "");
    if (gist === shown) return;
    shown = gist;
    if (running.progress) printLine(running.progress(`turngate: ${plain(reason)}`));
    else say(reason);
  };
}

/** What the agent is to be told. Whatever goes wrong with the server, it goes on, unless its calls need the server. */
async function answer(agent: Agent, dataDir: string | undefined): Promise<object> {
  const payload = await readPayload();
  if (agent.running.precedesCall?.(payload))
    return (await routingRefusal(agent, dataDir, () => startServer(dataDir))) ?? {};
  const event = agent.running.decode(payload, process.env);
  if (event === undefined) return {};
  const needsSlot = event.type === "prompt" || event.type === "tool-start";
  const call: HookCall = {
    ...event,
    agent: agent.name,
    pid: process.pid,
    parentPid: process.ppid,
    isHeadless: agent.running.modeOf([], process.env) === "headless",
    command: event.command?.slice(0, HOOK_BOUNDS.commandLength),
    outerTurnId: process.env.TURNGATE_TURN_ID || undefined,
  };
  const outage = outageOf(event.session);
  let failure: string | undefined;
  let note: string | undefined;
  try {
    const reply = await deliver(call, dataDir, outage, waitShower(agent));
    const { refusal } = reply;
    note = reply.note;
    outage.end();
    if (refusal !== undefined) return agent.running.refusal(refusal, event.type === "prompt" ? "prompt" : "command");
  } catch (error) {
    failure = plain(messageOf(error));
    if (event.type === "end" || event.type === "close") outage.end();
  }
  const stopped = event.type === "prompt" && (await routingRefusal(agent, dataDir, async () => failure));
  if (stopped) {
    // No hook follows a prompt that is dropped, so its slot is given back here.
    const end: HookCall = { ...call, type: "end", outcome: "cancelled" };
    if (failure === undefined) await deliver(end, dataDir, outage).catch(() => undefined);
    return stopped;
  }
  if (note !== undefined) return agent.running.note(note, payload);
  // Not every agent shows what other hooks say.
  if (failure === undefined || !needsSlot || !outage.begin()) return {};
  return agent.running.notice(`turngate is not gating this session: ${failure}`);
}

export const command = defineCommand(
  {
    name: "hook",
    usage: ["AGENT"],
    description: `Reads one of an agent's hook events on standard input, and returns when the agent may go on.
AGENT is one of ${NAMES}. Starts the server if none runs. If that fails, the agent
goes on ungated, with one notice.`,
    flags: { "data-dir": { value: "DIR", help: "The server's data directory (or set TURNGATE_DATA_DIR)" } },
    operands: "any",
  },
  async (flags, [name]) => {
    const agent = agentNamed(name);
    if (agent === undefined) throw new UsageError(`Name the agent: one of ${NAMES}.`);
    printLine(await answer(agent, flags["data-dir"]));
    return 0;
  },
);
