import { parse } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { MachineService } from "@turngate/admission";
import { type Agent, describeProcess, type HookCall, isShell } from "@turngate/agents";
import type { AgentMode, Ancestor, ProcessIdentity } from "@turngate/contracts";
import { LRUCache } from "lru-cache";

/** A hook may run under a few shells. */
const MAX_SHELLS = 4;
const MOST_AGENTS = 1000;

/** The process that runs a hook. */
export interface AgentProcess {
  /** Its launcher, or else the agent. */
  process: ProcessIdentity;
  agentProcess: ProcessIdentity;
  mode: AgentMode;
  /** The agent and the processes above it. */
  line: Ancestor[];
  /** The agent's child, if a shell stands between the agent and the hook. */
  shellPid?: number;
}

const identityOf = ({ pid, startTime }: ProcessIdentity): ProcessIdentity => ({ pid, startTime });

/** The script that Node or Bun runs, if any, and the arguments that follow the script or the program. */
function invocationOf([program = "", ...args]: readonly string[]): { script?: string; args: string[] } {
  const at = /^(node|bun)/.test(parse(program).name) ? args.findIndex((arg) => !arg.startsWith("-")) : -1;
  return { script: args[at], args: args.slice(at + 1) };
}

/**
 * Some agents are started by a script of their own, which stays as their parent and may be as large as they are. It has the
 * agent's name, and passes its arguments on. A user's program of that name, which may start many agents, gives them others.
 */
async function isLauncher({ name }: Agent, parent: Ancestor, agentWords: readonly string[]): Promise<boolean> {
  const { script = "", args } = invocationOf((await describeProcess(parent.pid))?.args ?? []);
  return parse(script).name === name && isDeepStrictEqual(args, invocationOf(agentWords).args);
}

/** Finds the agent of each hook. It looks once for each session, so that a hook costs no listing of processes. */
export class AgentProcesses {
  readonly #processes: MachineService["processes"];
  readonly #known = new LRUCache<string, AgentProcess>({ max: MOST_AGENTS });

  constructor(processes: MachineService["processes"]) {
    this.#processes = processes;
  }

  /** The agent is the nearest process above the hook that is no shell. `undefined` if it cannot be seen, or is not the caller's. */
  async of(
    agent: Agent,
    call: HookCall,
    isCallers: (pid: number) => Promise<boolean>,
  ): Promise<AgentProcess | undefined> {
    const { pid, parentPid, session, isHeadless } = call;
    if (pid === undefined) return undefined;
    const key = `${parentPid} ${agent.name} ${session}`;
    const known = this.#known.get(key);
    if (known !== undefined) return known;
    const [, ...above] = await this.#processes.ancestorsOf(pid).catch(() => []);
    // In a container on the host's network, the hook's pids are those of strangers here.
    if (above[0]?.pid !== parentPid) return undefined;
    for (const [depth, candidate] of above.slice(0, MAX_SHELLS + 1).entries()) {
      const words = (await describeProcess(candidate.pid))?.args ?? [];
      const [program, ...args] = words;
      if (isShell(program)) continue;
      if (!(await isCallers(candidate.pid))) return undefined;
      const parent = above[depth + 1];
      const mode = agent.running.modeOf(args, {});
      const found: AgentProcess = {
        process: identityOf(parent && (await isLauncher(agent, parent, words)) ? parent : candidate),
        agentProcess: identityOf(candidate),
        mode: mode === "interactive" && isHeadless ? "headless" : mode,
        line: above.slice(depth),
        shellPid: above[depth - 1]?.pid,
      };
      if (depth === 0) this.#known.set(key, found);
      return found;
    }
    return undefined;
  }
}
