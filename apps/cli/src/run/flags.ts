import { labelOfProfile, profileOf } from "@turngate/agents/profile";
import { BOUNDS, PRIORITIES, type TurnSpec } from "@turngate/contracts";
import { type FlagValues, UsageError } from "../arguments.ts";
import { CONNECTION_FLAGS } from "../connection.ts";
import { parseChoice, parseDecimal, parseDuration, parseInteger, parseSize } from "../quantities.ts";

export const RUN_FLAGS = {
  tool: { help: "Run as a tool, such as a build: it waits for memory and CPU, and takes no slot" },
  thread: { value: "NAME", help: "Commands on one thread run one at a time, in order" },
  priority: { value: "LEVEL", help: `${PRIORITIES.join(", ")} (default: that of the run around it, or normal)` },
  tenant: { value: "NAME", help: "Whose turn it is (default: that of the run around it)" },
  provider: { value: "NAME", help: "Count against this provider's quota" },
  model: { value: "NAME", help: "Count against this model of the provider" },
  pool: { value: "NAME", multiple: true, help: "Count against this pool; may be repeated" },
  memory: { value: "SIZE", help: "The memory that the command is expected to reach, such as 512M or 1.5GiB" },
  cpu: { value: "CORES", help: "The cores that the command is expected to keep busy, such as 4 or 0.5" },
  "wait-timeout": { value: "DURATION", help: "Give up if not started by then, such as 30s or 1h30m" },
  timeout: { value: "DURATION", help: "Stop the command once it has run for so long" },
  "max-tokens": {
    value: "N",
    help: "Stop the command once its calls through the gateway have used more tokens than this",
  },
  "idle-timeout": { value: "DURATION", help: "Stop the command after so long with no CPU use, request, tool or child" },
  grace: {
    value: "DURATION",
    help: "The time from SIGTERM to the kill after a timeout (default: the setting stopGraceMs)",
  },
  label: { value: "TEXT", help: "What status and history show (default: the program, its subcommand and the project)" },
  profile: {
    value: "NAME",
    help: "Groups commands of like size (default: the project, the program and its subcommand)",
  },
  ...CONNECTION_FLAGS,
} as const;

function durationOf(text: string | undefined, flag: string, leastMs: number): number | undefined {
  const ms = text === undefined ? undefined : parseDuration(text, flag, "s");
  if (ms === undefined || (ms >= leastMs && ms <= BOUNDS.durationMs)) return ms;
  throw new UsageError(`${flag} must be from ${leastMs}ms to ten years, not "${text}".`);
}

export function specOf(flags: FlagValues<typeof RUN_FLAGS>, words: string[]): TurnSpec {
  const { memory, cpu } = flags;
  if (flags.tool && flags.thread !== undefined) {
    throw new UsageError(
      "A tool takes no place in a thread: give --tool or --thread, not both. --pool can limit tools.",
    );
  }
  const profile = profileOf(words, ".");
  return {
    kind: flags.tool && "tool",
    isCommand: true,
    threadId: flags.thread,
    priority: parseChoice(flags.priority, "--priority", PRIORITIES),
    tenant: flags.tenant,
    provider: flags.provider,
    model: flags.model,
    pools: flags.pool,
    memoryBytes: memory === undefined ? undefined : parseSize(memory, "--memory"),
    cpuCores: cpu === undefined ? undefined : parseDecimal(cpu, "--cpu", BOUNDS.cpuCores),
    waitTimeoutMs: durationOf(flags["wait-timeout"], "--wait-timeout", 0),
    runTimeoutMs: durationOf(flags.timeout, "--timeout", 1),
    idleTimeoutMs: durationOf(flags["idle-timeout"], "--idle-timeout", 1),
    maxTokens:
      flags["max-tokens"] === undefined
        ? undefined
        : parseInteger(flags["max-tokens"], "--max-tokens", 1, Number.MAX_SAFE_INTEGER),
    stopGraceMs: durationOf(flags.grace, "--grace", 0),
    label: flags.label ?? labelOfProfile(profile),
    profile: flags.profile ?? profile,
  };
}
