import {
  type Activity as AgentActivity,
  type CommandKind,
  type ProcessIdentity,
  processKey,
  type SessionSource,
} from "@turngate/contracts";
import type { Host, LiveTurn } from "./model.ts";
import { Activity } from "./series.ts";

/** One shell command, from its hook until its last process has ended. Times are on the service's clock. */
interface CommandRecord {
  callId: string;
  /** None for one that no hook announced. */
  kind?: CommandKind;
  subagent?: string;
  /** Only a heavy command has a tool. */
  toolId?: string;
  /** When the agent was let go on with it. Unset while its tool waits. */
  releasedAtMs?: number;
  /** When the agent's call came back, or the agent answered. It may go on in the background. */
  returnedAtMs?: number;
  /** The agent reported its end, so it ran even if no process was seen. */
  hasRun?: true;
  /** The agent has gone on to another tool. */
  isPassed?: true;
  /** A person was asked while it was open, so a process that came and went may not have been its own. */
  wasAsked?: true;
  /** It has ended or gone quiet, and so is no longer work. */
  isSettled?: true;
  /** Each process that the agent started for it. Those that live are in the host's last listing. */
  branches: ProcessIdentity[];
  /** The ids of the process's other sessions that may as well have started them. */
  rivals?: string[];
}

/** What has been seen of a command's processes. It is not stored. */
export class CommandUse {
  bytes = 0;
  cores = 0;
  peakBytes = 0;
  /** By branch: the CPU time that it has used for this command, and what it had used for earlier ones. */
  readonly cpuMs = new Map<string, number>();
  readonly cpuMsBefore = new Map<string, number>();
  readonly activity: Activity;
  /** How long its tool waited, and for what above all. */
  waitedMs = 0;
  waitedFor: string | undefined;
  /** How long the guard has paused it, and at what size it last did. */
  pausedMs = 0;
  pausedAtBytes = 0;
  /** For the timeline: the latest pauses, the turn in which it began, and the name of its process. */
  pausedWallMs: [from: number, to: number][] | undefined;
  turnId: string | undefined;
  programName: string | undefined;
  /** When a listing last showed any of its processes. */
  seenAtMs: number | undefined;
  /** It began before a restart, so its peak may have been missed. */
  readonly isPartial: boolean;

  constructor(nowMs: number, isPartial: boolean) {
    this.activity = new Activity(nowMs);
    this.isPartial = isPartial;
  }
}

export interface Command extends CommandRecord {
  use: CommandUse;
}

/** What an agent is doing, from a prompt until it is idle again. */
export interface Work {
  /** Its own turn, or that of a `turngate run` or a program around the agent. */
  turnId: string;
  /** The tools inside which the agent runs, innermost first. While any of them lasts, its own heavy commands start at once. */
  outerToolIds?: string[];
  /** How the agent's own answer ended. Unset while it is at work. */
  answer?: { outcome: "completed" | "failed" | "cancelled"; atMs: number };
  subagents: string[];
  /** A message was typed mid-turn. It may begin after the answer, with no hook of its own. */
  mayFollowUp?: true;
  isAsking?: true;
  /** What the agent's record said when it was last read. Only a change is news. */
  activity?: AgentActivity;
}

export interface Note {
  text: string;
  /** Whose command it is about. */
  subagent?: string;
  /** It went with a prompt, which may not have reached the model. */
  isOffered?: true;
}

/** All but `threadId` and `process` come from an agent's hooks. A session that `pid` names has only those two. */
export interface SessionRecord extends Partial<SessionSource> {
  /** "" for the turns of a process that name no thread. */
  threadId: string;
  host: string;
  label?: string;
  work?: Work;
  /** It has no conversation, or none yet, and only stands for its process. */
  isClosed?: true;
  /** The agent has died. The session is kept for its leftovers. */
  hasEnded?: true;
  /** Its processes are to be killed. */
  isForced?: true;
  /** What the model is yet to be told about its commands. */
  notes?: Note[];
  orphans?: [branch: ProcessIdentity, orphans: ProcessIdentity[]][];
  commands?: CommandRecord[];
}

/** A long-lived process and its thread. */
export class Session {
  readonly id: string;
  readonly host: Host;
  readonly record: SessionRecord;
  /** Its live turns and tools. */
  readonly turns = new Set<LiveTurn>();
  commands: Command[];
  /** The last few of the agent's children that ran its hooks. */
  hookPids: number[] = [];
  /** Counts its events, so that a report can show which of them came before it. */
  revision = 0;
  /** When it last showed a sign of work, on the clock of `Presence`, which stands still while the machine sleeps. */
  heardAtMs: number;
  /** When the last of its turns that had started ended. */
  workedUntilMs = -Infinity;
  /** The record as it was last stored. */
  storedJson = "";
  /** The sessions of its process, itself included. */
  company: ReadonlySet<Session> = new Set();

  constructor(id: string, host: Host, record: SessionRecord, times: { nowMs: number; heardAtMs: number }) {
    const { commands = [], ...rest } = record;
    this.id = id;
    this.host = host;
    this.record = rest;
    this.commands = commands.map((command) => ({ ...command, use: new CommandUse(times.nowMs, true) }));
    this.heardAtMs = times.heardAtMs;
  }

  /**
   * A command is stored once there is something to lose: a tool or a process. So a short one costs no write. In a process
   * that has several conversations it always is, or its process could be taken for another's after a restart.
   */
  toRecord(): SessionRecord {
    const isShared = [...this.company].some((each) => each !== this && each.record.agent !== undefined);
    const kept = this.commands.filter(
      ({ toolId, branches }) => isShared || toolId !== undefined || branches.length > 0,
    );
    return { ...this.record, commands: kept.map(({ use: _, ...command }) => command) };
  }
}

/** With more sessions than this on a host, the search for a free number begins at their count, and no longer at 2. */
const FEW_SESSIONS = 100;

const labelKey = (host: Host, label: string): string => `${host.key}\n${label}`;

/** Every session, the one that was heard from longest ago first. */
export class Sessions {
  readonly byId = new Map<string, Session>();
  private readonly byHost = new Map<Host, Set<Session>>();
  private readonly byProcess = new Map<string, Set<Session>>();
  private readonly byLabel = new Map<string, Session>();

  on(host: Host): Iterable<Session> {
    return this.byHost.get(host) ?? [];
  }

  of(host: Host, process: ProcessIdentity): Session[] {
    return [...(this.byProcess.get(host.key + processKey(process)) ?? [])];
  }

  /** Labels the session with this name. Two terminals in one project are told apart by a number. */
  name(session: Session, name: string): void {
    const { host, record } = session;
    const isTaken = (label: string): boolean => {
      const holder = this.byLabel.get(labelKey(host, label));
      return holder !== undefined && !holder.record.hasEnded;
    };
    const sessions = this.byHost.get(host)?.size ?? 0;
    record.label = name;
    for (let count = sessions > FEW_SESSIONS ? sessions : 2; isTaken(record.label); count++)
      record.label = `${name} (${count})`;
    this.add(session);
  }

  add(session: Session): void {
    const { id, host, record } = session;
    if (record.label !== undefined && !record.hasEnded) this.byLabel.set(labelKey(host, record.label), session);
    this.byId.delete(id);
    this.byId.set(id, session);
    this.byHost.set(host, (this.byHost.get(host) ?? new Set()).add(session));
    const key = record.process && host.key + processKey(record.process);
    if (!key) return;
    const company = (this.byProcess.get(key) ?? new Set<Session>()).add(session);
    this.byProcess.set(key, company);
    session.company = company;
  }

  delete(session: Session): void {
    const { id, host, record } = session;
    this.byId.delete(id);
    const label = labelKey(host, record.label ?? "");
    if (this.byLabel.get(label) === session) this.byLabel.delete(label);
    if (this.byHost.get(host)?.delete(session) && this.byHost.get(host)?.size === 0) this.byHost.delete(host);
    const key = record.process ? host.key + processKey(record.process) : "";
    if (this.byProcess.get(key)?.delete(session) && this.byProcess.get(key)?.size === 0) this.byProcess.delete(key);
  }
}
