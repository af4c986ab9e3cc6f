import { formatBytes, formatDuration } from "./text/format.ts";
import type { EndReason } from "./turn.ts";
import type { Name, Time } from "./values.ts";

export const GUARD_ACTS = ["paused", "resumed", "ended", "killed"] as const;

/** One thing that the guard did. It pauses, resumes and ends commands. `killed` is its last step, for an agent or a helper. */
export interface GuardAct {
  at: Time;
  act: (typeof GUARD_ACTS)[number];
  /** The command, or the agent or helper. */
  label: string;
  /** The label of its session or turn. */
  owner: string;
  /** Its tool, or else the turn that it ran in, and that turn's thread. */
  turnId: Name | null;
  threadId: Name | null;
  bytes: number;
  availableBytes: number;
  /** The one sentence that every client shows. */
  message: string;
}

export interface PausedCommand extends Pick<GuardAct, "label" | "owner" | "turnId" | "threadId" | "bytes"> {
  pausedMs: number;
}

export interface GuardStatus {
  /** Memory is about to run out, or a command is paused. Nothing new starts but interactive turns. */
  isShort: boolean;
  /** Below this much room, growing commands are paused. */
  pauseBelowBytes: number;
  paused: readonly PausedCommand[];
  /** While memory is short and no command is the cause: the program, agent or helper that is. */
  culprit: { name: string; bytes: number } | null;
  /** The last twenty since the server started, newest first. */
  acts: readonly GuardAct[];
}

export const END_CAUSES = {
  tooLarge: "it cannot fit in this machine's free memory",
  runningOut: "memory was running out although it was paused",
  pausedTooLong: "no room came free for as long as a command may be paused",
  runaway: "it was the largest process on the machine, and still growing",
} as const;
export type EndCause = keyof typeof END_CAUSES;

type Sizes = Pick<GuardAct, "label" | "bytes" | "availableBytes">;

const sizes = ({ bytes, availableBytes }: Sizes): string =>
  `at ${formatBytes(bytes)}, with ${formatBytes(availableBytes)} left on the machine`;

/** What people read, and what the model reads with a command's result. */
export const guardMessages = {
  paused: (of: Sizes): string => `Paused ${of.label} ${sizes(of)}`,
  resumed: ({ label }: Sizes, pausedMs: number): string => `Resumed ${label} after ${formatDuration(pausedMs)}`,
  ended: (of: Sizes, cause: EndCause): string => `Ended ${of.label} ${sizes(of)}: ${END_CAUSES[cause]}`,
  endReason: (of: Sizes, cause: EndCause): EndReason => ({
    code: "out_of_memory",
    message: `It was ended for lack of memory ${sizes(of)}: ${END_CAUSES[cause]}`,
  }),
  endedNote: (of: Sizes, cause: EndCause): string =>
    `turngate ended the command "${of.label}" ${sizes(of)}, because ${END_CAUSES[cause]}. It was killed for lack of memory, not for a fault in the code or a failing test. Running it again will wait for room; if it grew without bound, find out why first.`,
  pausedNote: (label: string, pausedMs: number, bytes: number): string =>
    `turngate paused the command "${label}" for ${formatDuration(pausedMs)} at ${formatBytes(bytes)}, because the machine was short of memory. Any timeout or slowness in its result may come from that pause, not from a fault in the code.`,
  waitedNote: (label: string, waitedMs: number, what: string): string =>
    `turngate held the command "${label}" for ${formatDuration(waitedMs)} before it started, waiting for ${what}. That is no fault in the code.`,
};
