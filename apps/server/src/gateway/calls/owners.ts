import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { parse } from "node:path";
import { AGENTS, type Agent } from "@turngate/agents";
import { BOUNDS, type Transport, type Turn } from "@turngate/contracts";
import { eachProcess, type Peer, processAt } from "@turngate/host";
import type { Owner } from "@turngate/providers";
import { LRUCache } from "lru-cache";
import { isLocalCaller } from "../../http/local-caller.ts";
import { headerText } from "../../http/request-headers.ts";
import { turnOfSession } from "../../session-turn.ts";

const MOST_THREADS = 1000;

const isDaemonOf = (agent: Agent, { args }: Peer): boolean => agent.running.modeOf(args, {}) === "shared";
const isOfInterest = (peer: Peer): boolean =>
  peer.turnId !== undefined || AGENTS.some((each) => isDaemonOf(each, peer));

/** The program is the agent, or an interpreter of the agent's script. */
function runs({ name }: Agent, { program, args: [script = ""] }: Peer): boolean {
  return parse(program).name === name || (/^(node|bun)/.test(parse(program).name) && parse(script).name === name);
}

/** The agent whose headers a call has, and the session that they name. */
export function sessionOf({ headers }: IncomingMessage): { agent: Agent; id: string } | undefined {
  for (const agent of AGENTS) {
    const id = agent.calls.sessionHeaders.map((name) => headerText(headers[name])).find(Boolean);
    if (id !== undefined) return { agent, id };
  }
  return undefined;
}

/** The turn in which an agent's hooks said that a session runs. */
export type OuterTurnOf = (agent: string, session: string) => string | undefined;

/** Finds out whose a call is. A turn that holds the provider's slot would otherwise wait for its own call. */
export class Owners {
  private readonly transport: Transport;
  private readonly outerTurnOf: OuterTurnOf;
  private readonly threads = new LRUCache<string, Pick<Turn, "threadId">>({ max: MOST_THREADS });
  private readonly peers = new WeakMap<Socket, Map<string, Promise<Peer | undefined>>>();

  constructor(transport: Transport, outerTurnOf: OuterTurnOf) {
    this.outerTurnOf = outerTurnOf;
    this.transport = transport;
  }

  /** By its session's live turn, else by the turn that it names, else by the turn that its process or its hooks run in. */
  async of(request: IncomingMessage, provider: string, turnId: string | undefined): Promise<Owner> {
    const session = sessionOf(request);
    if (session === undefined) return this.named(turnId ?? (await this.peerOf(request, provider))?.turnId);
    const { agent, id: threadId } = session;
    const live = await turnOfSession(this.transport, threadId).catch(() => null);
    if (live === null) return this.named(turnId);
    if (live !== undefined) return { parentId: live, threadId };

    const peer = await this.peerOf(request, provider);
    // A daemon that serves many terminals has the variables of the one that started it.
    if (peer !== undefined && isDaemonOf(agent, peer)) {
      return { threadId, callerId: await this.clientOfDaemon(agent, provider) };
    }
    const owner = await this.named(turnId ?? peer?.turnId ?? this.outerTurnOf(agent.name, threadId));
    return { ...owner, threadId: owner.threadId ?? threadId };
  }

  private async runningOn(provider: string): Promise<readonly Turn[]> {
    const page = this.transport.call("list", { state: "running", kind: "turn", provider, limit: BOUNDS.pageSize });
    return (await page.catch(() => undefined))?.turns ?? [];
  }

  /** Looked for once for each connection and provider, and only if some turn holds that provider. */
  private peerOf(request: IncomingMessage, provider: string): Promise<Peer | undefined> | undefined {
    if (!isLocalCaller(request)) return undefined;
    const { socket } = request;
    const byProvider = this.peers.get(socket) ?? new Map<string, Promise<Peer | undefined>>();
    const peer =
      byProvider.get(provider) ??
      this.runningOn(provider).then((turns) =>
        turns.length > 0 ? processAt(socket, isOfInterest).catch(() => undefined) : undefined,
      );
    this.peers.set(socket, byProvider.set(provider, peer));
    return peer;
  }

  /**
   * A turn in which a process runs the daemon's agent, and which still holds the provider's slot since no call has been
   * known as its own. Left alone, it would wait for ever for the call that the daemon makes for it.
   */
  private async clientOfDaemon(agent: Agent, provider: string): Promise<string | undefined> {
    const isUnclaimed = ({ id, requestUsage }: Turn): boolean => !this.threads.has(id) && requestUsage === null;
    const unclaimed = (await this.runningOn(provider)).filter(isUnclaimed);
    if (unclaimed.length === 0) return undefined;
    for await (const peer of eachProcess()) {
      const turn = unclaimed.find(({ id }) => id === peer.turnId);
      if (turn === undefined || !isUnclaimed(turn) || !runs(agent, peer) || isDaemonOf(agent, peer)) continue;
      this.threads.set(turn.id, { threadId: turn.threadId });
      return turn.id;
    }
    return undefined;
  }

  /** A turn's thread never changes, so it is read once. The submit reports whatever is wrong with the id. */
  private async named(parentId: string | undefined): Promise<Owner> {
    if (parentId === undefined) return {};
    if (!this.threads.has(parentId)) {
      const turn = await this.transport.call("get", { id: parentId }).catch(() => undefined);
      if (turn !== undefined) this.threads.set(parentId, { threadId: turn.threadId });
    }
    return { parentId, threadId: this.threads.get(parentId)?.threadId ?? undefined };
  }
}
