import { basename, resolve } from "node:path";
import { BOUNDS, type TurnSpec } from "@turngate/contracts";
import { defineCommand, type FlagValues, UsageError } from "../arguments.ts";
import { CONNECTION_FLAGS, connect, isLocal } from "../connection.ts";
import { say } from "../output.ts";
import { parseDuration, parseSize } from "../quantities.ts";
import { endAs } from "../run/ending.ts";
import { gatewayEnv } from "../run/gateway-env.ts";
import { noticesFor } from "../run/notices.ts";
import { parentOf } from "../run/parent.ts";
import { wrap } from "../run/wrap.ts";
import { cut, plain, shellWord } from "../text.ts";

export const RUN_FLAGS = {
  thread: { value: "NAME", help: "Commands on one thread run one at a time, in order" },
  provider: { value: "NAME", help: "Count against this provider's quota" },
  model: { value: "NAME", help: "Count against this model of the provider" },
  pool: { value: "NAME", multiple: true, help: "Count against this pool; may be repeated" },
  memory: { value: "SIZE", help: "The memory that the command is expected to reach, such as 512M or 1.5GiB" },
  "wait-timeout": { value: "DURATION", help: "Give up if not started by then, such as 30s or 1h30m" },
  label: { value: "TEXT", help: "What status shows (default: the command line)" },
  profile: {
    value: "NAME",
    help: "Groups commands of like memory use (default: the provider, else the command's name)",
  },
  ...CONNECTION_FLAGS,
} as const;

export function specOf(flags: FlagValues<typeof RUN_FLAGS>, file: string, args: string[]): TurnSpec {
  const { memory, "wait-timeout": timeout } = flags;
  const name = cut(plain(basename(file)).trim(), BOUNDS.nameLength) || undefined;
  return {
    threadId: flags.thread,
    provider: flags.provider,
    model: flags.model,
    pools: flags.pool,
    memoryBytes: memory === undefined ? undefined : parseSize(memory, "--memory"),
    waitTimeoutMs: timeout === undefined ? undefined : parseDuration(timeout, "--wait-timeout", "s"),
    label: flags.label ?? cut(plain([file, ...args].map(shellWord).join(" ")), BOUNDS.labelLength),
    profile: flags.profile ?? (flags.provider === undefined ? name : undefined),
  };
}

/** How a command finds the same server, and whether its pid means anything there. */
export function placeOf(dataDir: string | undefined): { env: NodeJS.ProcessEnv; onServersHost: boolean } {
  return {
    env: dataDir === undefined ? process.env : { ...process.env, TURNGATE_DATA_DIR: resolve(dataDir) },
    // On another machine our pid would name a stranger, whom `force-stop` would kill.
    onServersHost: dataDir !== undefined || isLocal(process.env.TURNGATE_URL),
  };
}

export const command = defineCommand(
  {
    name: "run",
    usage: ["[OPTIONS] [--] COMMAND [ARGUMENT...]"],
    description: `Waits for a turn, then runs the command with no shell, passing on its streams and signals.
Exits as the command did, or with 124 (the wait expired), 125 (turngate failed, or the waiting
turn was cancelled), 126 (the command cannot be run) or 127 (it was not found).`,
    flags: RUN_FLAGS,
    operands: "rest",
  },
  async (flags, [file, ...args]) => {
    if (!file) throw new UsageError("Name a command to run, as in: turngate run -- my-agent --its-flag");
    const spec = specOf(flags, file, args);
    const dataDir = flags["data-dir"];
    const { env, onServersHost } = placeOf(dataDir);
    const gate = await connect({ dataDir });
    const parent = await parentOf(gate, process.env.TURNGATE_TURN_ID);
    const { certain, ofTurn: noticesOf } = await noticesFor(gate, spec);
    for (const notice of certain) say(notice);
    const turnEnv = await gatewayEnv(gate, spec.provider, dataDir);
    return endAs(
      await wrap(gate, { file, args, env, turnEnv, spec: { ...spec, ...parent }, onServersHost, noticesOf }),
    );
  },
);
