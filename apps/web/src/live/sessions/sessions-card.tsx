import {
  counted,
  formatBytes,
  formatCpu,
  type HostStatus,
  leftBehindOn,
  partsOfSession,
  type SessionStatus,
  totalBytesOf,
} from "@turngate/contracts";
import { type ReactNode, useState } from "react";
import { AimedButton } from "../../actions/buttons.tsx";
import { call } from "../../api.ts";
import { useCell } from "../../cell.ts";
import { store, useCanOperate } from "../../feed/store.ts";
import { turnLink } from "../../shell/route.ts";
import { capitalised } from "../../turns/names.tsx";
import { usePolled } from "../../turns/use-polled.ts";
import { describeDoing } from "./doing.ts";
import { ageOf, Group, joined } from "./group.tsx";
import { type Freeing, useFreeing } from "./use-freeing.tsx";
import "./sessions.css";

const REST_MS = 2000;
/** Beyond so many, a session is folded away unless it needs a person's attention. */
const SESSIONS_UNFOLDED = 8;
const TONES: Record<SessionStatus["state"], string> = {
  idle: "",
  working: "ok",
  waiting: "warn",
  asking: "accent",
  ended: "danger",
};

const isPaused = ({ commands }: SessionStatus): boolean => commands.some(({ state }) => state === "paused");

function Action({ session, freeing }: { session: SessionStatus; freeing: Freeing }): ReactNode {
  const { id, label, state, threadId, turnId } = session;
  const isEnded = state === "ended";
  const left = leftBehindOn({ sessions: [session], leftovers: [] });
  if (isEnded ? left.length === 0 : (threadId ?? turnId) === null) return null;
  const text = isEnded ? "Clean" : "Force stop";
  return (
    <AimedButton
      target={`${text} session ${id}`}
      className="button action small risky"
      aria-label={`${text} session: ${label}`}
      onPress={() => void (isEnded ? freeing.clean(left) : freeing.stop(session))}
    >
      {text}
    </AimedButton>
  );
}

function Session(props: { session: SessionStatus; largestBytes: number; freeing: Freeing | undefined }): ReactNode {
  const { session, largestBytes, freeing } = props;
  const { label, project, state, terminal, turnId } = session;
  const turn = useCell(store.turns).rows.find((row) => row.turn.id === turnId)?.turn;
  const age = ageOf(session);
  const [tone, text] = isPaused(session) && state !== "asking" ? ["warn", "paused"] : [TONES[state], state];
  return (
    <Group
      name={label}
      note={joined(project !== null && !label.includes(project) && project, terminal, age && `open ${age}`)}
      badge={<span className={`state badge ${tone}`}>{capitalised(text)}</span>}
      doing={describeDoing(session, turn)}
      bytes={session.bytes}
      cores={session.cores}
      largestBytes={largestBytes}
      parts={partsOfSession(session)}
      action={freeing && <Action session={session} freeing={freeing} />}
    >
      {turnId !== null && (
        <a className="session-turn small" href={turnLink(turnId)}>
          Open its turn
        </a>
      )}
    </Group>
  );
}

function totalOf({ sessions, memory }: HostStatus): string {
  const living = sessions.filter(({ state }) => state !== "ended");
  const cores = living.reduce((sum, session) => sum + session.cores, 0);
  return joined(
    living.length === 0
      ? "No agent is open"
      : `${counted(living.length, "session")}: ${formatBytes(totalBytesOf(living))}, ${formatCpu(cores)} CPU`,
    memory && `${formatBytes(memory.availableBytes)} of ${formatBytes(memory.totalBytes)} available`,
  );
}

function Card({ host: streamed, title }: { host: HostStatus; title: string }): ReactNode {
  // The stream's status is as old as the last listing and lacks what is in no session, so this asks for a fresh one.
  const { value, problem } = usePolled("sessions", () => call("status", { fresh: true }), REST_MS);
  const host = (problem === undefined && value?.hosts.find(({ name }) => name === streamed.name)) || streamed;
  const { sessions, leftovers, unowned } = host;
  const freeing = useFreeing(host.name);
  const canOperate = useCanOperate();
  const [showsAll, setShowsAll] = useState(false);
  const left = leftBehindOn(host);
  const notable = sessions.filter(
    (session, index) => index < SESSIONS_UNFOLDED || session.state === "asking" || isPaused(session),
  );
  const largestBytes = Math.max(1, ...sessions.map(({ bytes }) => bytes));
  return (
    <section className="card sessions" aria-label={title}>
      <div className="card-title wraps">
        <div className="whole">
          <h2>{title}</h2>
          <p className="muted small">{totalOf(host)}</p>
        </div>
        {canOperate && left.length > 0 && (
          <button type="button" className="button action small" onClick={() => void freeing.clean(left)}>
            Clean {counted(left.length, "leftover")} ({formatBytes(totalBytesOf(left))})
          </button>
        )}
      </div>
      {(showsAll ? sessions : notable).map((session) => (
        <Session
          key={session.id}
          session={session}
          largestBytes={largestBytes}
          freeing={canOperate ? freeing : undefined}
        />
      ))}
      {notable.length < sessions.length && (
        <p className="more">
          <button type="button" className="button small" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Hide" : "Show"} {counted(sessions.length - notable.length, "smaller session")}
          </button>
        </p>
      )}
      {leftovers.length > 0 && (
        <Group
          name="Left by ended turns"
          doing={counted(leftovers.length, "leftover")}
          bytes={totalBytesOf(leftovers)}
          parts={leftovers}
        />
      )}
      {unowned && (
        <Group
          name="In no session"
          doing="The machine's other programs"
          bytes={unowned.bytes}
          cores={unowned.cores}
          parts={unowned.programs.map((each) => ({ ...each, role: each.count > 1 ? `${each.count} processes` : "" }))}
        />
      )}
      {freeing.messages}
    </section>
  );
}

/**
 * What `turngate top` shows of one host. The card comes with the first session or leftover. It then stays, so that the
 * page does not jump with each short command, and so that stopping the last session is still reported.
 */
export function SessionsCard({ host, inFleet }: { host: HostStatus; inFleet: boolean }): ReactNode {
  const [isShown, setShown] = useState(false);
  if (!isShown && host.sessions.length + host.leftovers.length > 0) setShown(true);
  return isShown && <Card host={host} title={inFleet ? `Sessions on ${host.name}` : "Sessions"} />;
}
