import {
  counted,
  formatBytes,
  formatCpu,
  formatDuration,
  type HostStatus,
  leftBehindOn,
  messageOf,
  partsOfSession,
  type SessionStatus,
  totalBytesOf,
} from "@turngate/contracts";
import type { ReactNode } from "react";
import { useConfirm } from "../../actions/confirm-dialog.tsx";
import { useResult } from "../../actions/use-result.tsx";
import { call } from "../../api.ts";
import { useCanOperate } from "../../feed/store.ts";
import { turnLink } from "../../shell/route.ts";
import { pollNow, usePolled } from "../../turns/use-polled.ts";
import "./sessions.css";

const REST_MS = 2000;
const TONES: Record<SessionStatus["state"], string> = {
  idle: "",
  working: "ok",
  waiting: "warn",
  asking: "accent",
  ended: "danger",
};

interface Part {
  name: string;
  role?: string;
  pid?: number | null;
  bytes: number;
  cores?: number;
  ageMs?: number | null;
}

const joined = (...texts: (string | false | null | undefined)[]): string => texts.filter(Boolean).join(" · ");
const ageOf = ({ ageMs }: Pick<Part, "ageMs">): string | null => (ageMs ? formatDuration(ageMs) : null);
const cpuOf = ({ cores }: Pick<Part, "cores">): string | false => cores !== undefined && `${formatCpu(cores)} CPU`;

interface GroupProps {
  name: string;
  bytes: number;
  /** The line under the name. */
  note: ReactNode;
  parts: readonly Part[];
  children?: ReactNode;
}

function Group({ name, bytes, note, parts, children }: GroupProps): ReactNode {
  return (
    <details className="session">
      <summary>
        <b className="whole">{name}</b>
        <b>{formatBytes(bytes)}</b>
        <span className="session-note muted small">{note}</span>
      </summary>
      <ul className="small">
        {parts.map((part) => (
          <li key={`${part.pid} ${part.name}`}>
            <span className="whole">{part.name}</span>
            <span>{formatBytes(part.bytes)}</span>
            <span className="session-note muted">
              {joined(part.role, cpuOf(part), ageOf(part), part.pid ? `pid ${part.pid}` : null)}
            </span>
          </li>
        ))}
      </ul>
      {children}
    </details>
  );
}

/** The stream's status is as old as the last listing and lacks what is in no session, so this asks for a fresh one. */
function FreshGroups({ host, onStop }: { host: HostStatus; onStop?(session: SessionStatus): void }): ReactNode {
  const { value, problem } = usePolled("sessions", () => call("status", { fresh: true }), REST_MS);
  const fresh = problem === undefined ? value?.hosts.find(({ name }) => name === host.name) : undefined;
  const { sessions, leftovers, unowned } = fresh ?? host;
  return (
    <div>
      {sessions.map((session) => (
        <Group
          key={session.id}
          name={session.label}
          bytes={session.bytes}
          parts={partsOfSession(session)}
          note={
            <>
              <span className={`badge ${TONES[session.state]}`}>{session.state}</span>{" "}
              {session.commands.some(({ state }) => state === "paused") && (
                <>
                  <span className="badge warn">command paused</span>{" "}
                </>
              )}
              {joined(cpuOf(session), ageOf(session), session.terminal)}
            </>
          }
        >
          <div className="row end small">
            {session.turnId !== null && <a href={turnLink(session.turnId)}>Its turn</a>}
            {onStop && session.state !== "ended" && (session.threadId ?? session.turnId) !== null && (
              <button
                type="button"
                className="button small danger"
                aria-label={`Force stop session: ${session.label}`}
                onClick={() => onStop(session)}
              >
                Force stop
              </button>
            )}
          </div>
        </Group>
      ))}
      {leftovers.length > 0 && (
        <Group
          name="Left by ended turns"
          bytes={totalBytesOf(leftovers)}
          note={counted(leftovers.length, "leftover")}
          parts={leftovers}
        />
      )}
      {unowned && (
        <Group
          name="In no session"
          bytes={unowned.bytes}
          note={cpuOf(unowned)}
          parts={unowned.programs.map((each) => ({ ...each, role: each.count > 1 ? `${each.count} processes` : "" }))}
        />
      )}
    </div>
  );
}

/** What `turngate top` shows of one host. A host with no session and no leftover gets no card. */
export function SessionsCard({ host, inFleet }: { host: HostStatus; inFleet: boolean }): ReactNode {
  const canOperate = useCanOperate();
  const { dialog, confirm } = useConfirm();
  const [resultLine, report] = useResult();
  const left = leftBehindOn(host);
  const title = inFleet ? `Sessions on ${host.name}` : "Sessions";
  if (host.sessions.length + left.length === 0 && dialog === undefined) return null;

  const act = (done: Promise<string>): Promise<void> =>
    done
      .then(
        (text) => report({ text, failed: false }),
        (cause) => report({ text: messageOf(cause), failed: true }),
      )
      .finally(pollNow);

  async function clean(): Promise<void> {
    const body = (
      <>
        <ul className="session-list">
          {left.map(({ pid, name, bytes, leftBy }) => (
            <li key={pid}>{joined(name, `pid ${pid}`, formatBytes(bytes), `left by ${leftBy}`)}</li>
          ))}
        </ul>
        <p>This kills them, and all that they started.</p>
      </>
    );
    if (!(await confirm({ title: "End these leftovers?", body, no: "Keep them", yes: "End them" }))) return;
    const cleaned = call("clean", { host: host.name, pids: left.map(({ pid }) => pid) });
    await act(cleaned.then(({ pids }) => `Ended ${counted(pids.length, "leftover")}.`));
  }

  async function stop({ id, label, threadId, turnId }: SessionStatus): Promise<void> {
    // A turn that registered a process is listed under its own id, and its thread's other turns are no part of it.
    const thread = id === turnId ? null : threadId;
    const body = (
      <p className="whole">
        This kills {label} and its commands. Work that it has not saved is lost.
        {thread !== null && ` It also stops every other session and turn of thread ${thread}.`}
      </p>
    );
    if (!(await confirm({ title: "Force stop this session?", body, no: "Keep running", yes: "Force stop" }))) return;
    const stopped = thread === null ? call("forceStop", { id }) : call("forceStopThread", { threadId: thread });
    await act(stopped.then(() => `Forced to stop: ${label}`));
  }

  return (
    <section className="card stack sessions" aria-label={title}>
      <div className="card-title wraps">
        <h2 className="cut">{title}</h2>
        {left.length > 0 && (
          <button type="button" className="button small" disabled={!canOperate} onClick={() => void clean()}>
            Clean {counted(left.length, "leftover")} ({formatBytes(totalBytesOf(left))})
          </button>
        )}
      </div>
      <FreshGroups host={host} onStop={canOperate ? (session) => void stop(session) : undefined} />
      {resultLine}
      {dialog}
    </section>
  );
}
