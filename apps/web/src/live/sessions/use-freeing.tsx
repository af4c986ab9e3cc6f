import { counted, formatBytes, type LeftBehind, messageOf, type SessionStatus } from "@turngate/contracts";
import type { ReactNode } from "react";
import { useConfirm } from "../../actions/confirm-dialog.tsx";
import { useResult } from "../../actions/use-result.tsx";
import { call } from "../../api.ts";
import { pollNow } from "../../turns/use-polled.ts";
import { joined } from "./group.tsx";

export interface Freeing {
  /** The question that is being asked, and what the last action did. */
  messages: ReactNode;
  clean(left: readonly LeftBehind[]): Promise<void>;
  stop(session: SessionStatus): Promise<void>;
}

/** The actions that free a host's memory. Each asks first. */
export function useFreeing(host: string): Freeing {
  const { dialog, confirm } = useConfirm();
  const [resultLine, report] = useResult();

  const act = (done: Promise<string>): Promise<void> =>
    done
      .then(
        (text) => report({ text, failed: false }),
        (cause) => report({ text: messageOf(cause), failed: true }),
      )
      .finally(pollNow);

  async function clean(left: readonly LeftBehind[]): Promise<void> {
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
    const cleaned = call("clean", { host, pids: left.map(({ pid }) => pid) });
    await act(cleaned.then(({ pids }) => `Ended ${counted(pids.length, "leftover")}.`));
  }

  async function stop({ id, label, threadId, turnId, bytes }: SessionStatus): Promise<void> {
    // A turn that registered a process is listed under its own id, and its thread's other turns are no part of it.
    const thread = id === turnId ? null : threadId;
    const body = (
      <p className="whole">
        This kills {label} and its commands, which hold {formatBytes(bytes)}. Work that it has not saved is lost.
        {thread !== null && ` It also stops every other session and turn of thread ${thread}.`}
      </p>
    );
    if (!(await confirm({ title: "Force stop this session?", body, no: "Keep running", yes: "Force stop" }))) return;
    const stopped = thread === null ? call("forceStop", { id }) : call("forceStopThread", { threadId: thread });
    await act(stopped.then(() => `Forced to stop: ${label}`));
  }

  const messages = (
    <>
      {resultLine}
      {dialog}
    </>
  );
  return { messages, clean, stop };
}
