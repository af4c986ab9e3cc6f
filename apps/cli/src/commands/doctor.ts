import { resolve } from "node:path";
import {
  type AgentCheckup,
  formatBytes,
  type HostStatus,
  messageOf,
  type Settings,
  SIGNAL_LABELS,
} from "@turngate/contracts";
import { defaultDataDir, liveServer } from "@turngate/gate";
import { type Diagnosis, diagnose } from "@turngate/host";
import { defineCommand } from "../arguments.ts";
import { CONNECTION_FLAGS, withTransport } from "../connection.ts";
import { hostControls, quotaControls } from "../controls.ts";
import { checkAgents } from "../setup/checkup.ts";
import { formatReading, hostSections } from "../status/render.ts";
import { print } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { plain, toJson } from "../terminal/text.ts";

/** A frozen server is one of the things that a doctor is called for. */
const ANSWER_TIMEOUT_MS = 5000;

type ServerReport =
  { answers: true; hosts: readonly HostStatus[]; controls: string[] } | { answers: false; error: string };

async function askServer(flags: { "data-dir"?: string }): Promise<[ServerReport, Settings?]> {
  const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
  try {
    const [{ hosts }, settings] = await withTransport(flags, (transport) =>
      Promise.all([transport.call("status", {}, { signal }), transport.call("settings", {}, { signal })]),
    );
    return [{ answers: true, hosts, controls: [...hostControls(settings), ...quotaControls(settings)] }, settings];
  } catch (error) {
    return [
      { answers: false, error: signal.aborted ? `No answer in ${ANSWER_TIMEOUT_MS / 1000} s.` : messageOf(error) },
    ];
  }
}

function guardAbility({ canAct, canPause, canRaiseOomScore }: Diagnosis["guard"]): string {
  if (!canAct) return "cannot work here, since it needs both the memory and the process trees";
  if (!canPause) return "can end commands here, but cannot pause them";
  return `can pause and end commands here${canRaiseOomScore ? ", and raise their oom_score_adj" : ""}`;
}

function machineLines({ sensors, memory, processTrees, guard, advice }: Diagnosis): string[] {
  const rows = sensors.map(({ name, state, value, sources }) => [
    SIGNAL_LABELS[name],
    state,
    formatReading(name, value),
    sources.join(", ") || "-",
  ]);
  const room = memory && `${formatBytes(memory.availableBytes)} available of ${formatBytes(memory.totalBytes)}`;
  const { works, source, error } = processTrees;
  return [
    ...table([["SENSOR", "STATE", "READING", "SOURCE"], ...rows]),
    "",
    `Memory: ${room ?? "unknown"}`,
    `Process trees: ${works ? `can be measured, through ${source}` : `cannot be measured through ${source}: ${error}`}`,
    `The guard: ${guardAbility(guard)}`,
    ...(advice.length > 0 ? ["", ...advice.map((line) => `- ${line}`)] : []),
  ];
}

function agentLines(agents: AgentCheckup[]): string[] {
  const rows = agents.map(({ name, state, file }) => [name, state, state === "not installed" ? "-" : file]);
  const mends = agents.flatMap(({ name, mends }) => mends.map((fix) => `- ${name}: ${fix}`));
  return [...table([["AGENT", "STATE", "FILE"], ...rows]), ...(mends.length > 0 ? ["", ...mends] : [])];
}

function serverLines(server: ServerReport): string[] {
  if (!server.answers) return [`Server: not reached. ${server.error}`];
  const none = 'none, so every turn starts at once. Try "turngate settings set paceByHostLoad=true".';
  return [
    "Server: answers",
    `Controls: ${server.controls.join(", ") || none}`,
    ...hostSections(server.hosts, Date.now()),
  ];
}

export const command = defineCommand(
  {
    name: "doctor",
    usage: ["[OPTIONS]"],
    description:
      "Shows which sensors work here, whether the guard can, and which agents are wired, with the fix for the rest.\nIf a server answers, also shows what it sees.",
    flags: {
      procfs: { value: "DIR", help: "Where the host's /proc is mounted" },
      cgroup: { value: "DIR", help: "The cgroup to look at (default: this command's own)" },
      json: { help: "Print the report as JSON" },
      ...CONNECTION_FLAGS,
    },
    operands: "none",
  },
  async (flags) => {
    const machine = await diagnose({ procfs: flags.procfs, cgroup: flags.cgroup });
    const [server, settings] = await askServer(flags);
    const dataDir = resolve(flags["data-dir"] ?? defaultDataDir());
    const local = liveServer(dataDir);
    const gateway = local && settings && { url: local.url, providers: settings.providers };
    const agents = await checkAgents(dataDir, gateway, process.cwd());
    if (flags.json) print(toJson({ ...machine, agents, server }, 2));
    else print([...machineLines(machine), "", ...agentLines(agents), "", ...serverLines(server)].map(plain).join("\n"));
    return 0;
  },
);
