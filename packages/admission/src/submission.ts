import { createHash } from "node:crypto";
import {
  type Input,
  isJsonObject,
  newId,
  type Output,
  parseTraceparent,
  type StoredSpec,
  TurngateError,
  type TurnRecord,
  type TurnSpec,
} from "@turngate/contracts";
import { invalid } from "@turngate/contracts/schemas";
import { checkSameContent } from "@turngate/scheduler";
import type { Core } from "./core.ts";
import type { Context, Handler } from "./handler.ts";
import type { Batch } from "./loop/batch.ts";
import type { Command } from "./loop/command.ts";

interface Prepared {
  id: string;
  spec: StoredSpec;
  payloadJson: string | undefined;
}

function sortedKeys(_key: string, value: unknown): unknown {
  return isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

export function digestOf(payload: unknown): string {
  return createHash("sha256").update(JSON.stringify(payload, sortedKeys)).digest("base64url").slice(0, 22);
}

/** Parts a decoded submit into what the scheduler keeps and what only the store does. */
function prepare({ id = newId(), payload, traceparent: _, ...rest }: TurnSpec): Prepared {
  const spec: StoredSpec = rest;
  if (payload === undefined) return { id, spec, payloadJson: undefined };
  spec.payloadDigest = digestOf(payload);
  return { id, spec, payloadJson: JSON.stringify(payload) };
}

interface SubmitCommand extends Required<Pick<Command<Output<"submit">>, "ids" | "apply" | "answer">> {
  /** The turn, if this command made it and it has to wait. */
  newlyWaiting(): TurnRecord | undefined;
}

function submitCommand(
  { embeddedIn, machine }: Core,
  input: Input<"submit">,
  { origin, hasFreshId, process }: Context,
): SubmitCommand {
  const { id, spec, payloadJson } = prepare(input);
  const traceparent = parseTraceparent(input.traceparent);
  // A resident process is on one machine, so its turn can run nowhere else.
  if (process && machine.isInFleet) spec.host ??= origin ?? machine.name;
  let known: TurnRecord | undefined;
  let made: TurnRecord | undefined;
  return {
    ids: () => [hasFreshId ? undefined : input.id, spec.parentId].filter((each) => each !== undefined),
    apply(batch): void {
      const { scheduler } = batch;
      known = batch.find(id);
      if (known !== undefined) {
        checkSameContent(known, spec);
        scheduler.applyTo(known, "resubmit", { process, origin });
        return;
      }
      if (process === null)
        throw invalid(["pid"], `names no living process: ${input.pid} has ended, or is on another machine`);
      const parentRecord = spec.parentId === undefined ? undefined : batch.require(spec.parentId, "parentId");
      made = scheduler.submit({ id, spec, payloadJson, embeddedIn, origin, traceparent, parentRecord, process });
      batch.note(made);
    },
    newlyWaiting: () => (made?.progress.state === "waiting" ? made : undefined),
    answer(batch): Output<"submit"> {
      if (spec.worker === undefined) batch.scheduler.told(id);
      const record = batch.require(id);
      const created = known === undefined;
      return { turn: batch.view(record, known || record.progress.payloadUpdated ? undefined : payloadJson), created };
    },
  };
}

/** With `onWaiting`, one call both submits a turn and waits for it, which spares a waiting turn a view and a command. */
export const submit: Handler<"submit"> = (core, input, context) => {
  const command = submitCommand(core, input, context);
  const { onWaiting } = context;
  if (onWaiting === undefined) return core.inbox.ask(command);
  return new Promise((resolve, reject) => {
    const answer = (batch: Batch): Output<"submit"> | undefined => {
      const waiting = command.newlyWaiting();
      if (waiting === undefined) return command.answer(batch);
      core.waits.follow(waiting, { resolve: (turn) => resolve({ turn, created: true }), reject }, batch);
      return undefined;
    };
    core.inbox.add({
      command: { ids: command.ids, apply: command.apply, answer },
      resolve: (reply: Output<"submit"> | undefined) => (reply === undefined ? onWaiting() : resolve(reply)),
      reject,
    });
  });
};

export const submitAll: Handler<"submitAll"> = (core, { turns }, { origin }) => {
  const commands = turns.map((spec) => submitCommand(core, spec, { origin }));
  let accepted = 0;
  return core.inbox.ask({
    ids: (scheduler) => commands.flatMap((command) => command.ids(scheduler)),
    apply(batch): void {
      try {
        for (; accepted < commands.length; accepted++) commands[accepted]?.apply(batch);
      } catch (error) {
        if (!(error instanceof TurngateError)) throw error;
      }
    },
    answer(batch): Output<"submitAll"> {
      const replies = commands.slice(0, accepted).map((command) => command.answer(batch));
      const repeated = replies.flatMap(({ turn, created }) => (created ? [] : turn.id));
      return { turns: replies.map(({ turn }) => turn), repeated };
    },
  });
};
