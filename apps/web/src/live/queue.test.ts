import type { Turn } from "@turngate/contracts";
import { expect, it } from "vitest";
import { Queue } from "./queue.ts";

function turn(id: string, second: number, fields: Partial<Turn> = {}) {
  const submittedAt = new Date(second * 1000).toISOString();
  return { id, kind: "turn", state: "waiting", threadId: null, parentId: null, submittedAt, ...fields } as Turn;
}

const line = (queue: Queue) => queue.view().rows.map((row) => `${row.turn.id}:${row.position}`);

it("numbers turns and requests apart, skips held ones, and gives a blocking child its parent's place", () => {
  const queue = new Queue();
  queue.reset([turn("parent", 1, { state: "suspended" }), turn("held", 2, { held: true }), turn("a", 3)], false);
  queue.apply(turn("request", 4, { kind: "request" }));
  queue.apply(turn("child", 5, { parentId: "parent", blocksParent: true }));
  expect(line(queue)).toEqual(["parent:null", "child:1", "held:null", "a:2", "request:1"]);
});

it("keeps a thread together, and arrival order through a step back of the clock", () => {
  const queue = new Queue();
  for (const each of [turn("a", 9, { threadId: "t" }), turn("b", 2), turn("c", 3, { threadId: "t" })])
    queue.apply(each);
  expect(line(queue)).toEqual(["a:1", "c:3", "b:2"]);
});

it("drops a refreshed message that an event has overtaken", () => {
  const queue = new Queue();
  const asked = turn("a", 1);
  const reply = turn("a", 1, { waitingOn: { message: "later" } as Turn["waitingOn"] });
  queue.apply(asked);
  expect(queue.refresh(asked, reply)).toBe(true);
  queue.apply(turn("a", 1, { state: "running" }));
  expect(queue.refresh(asked, reply)).toBe(false);
  expect(queue.view().rows[0]?.turn.state).toBe("running");
});

it("lists no newcomer ahead of those that a snapshot left out, and asks again once half has drained", () => {
  const queue = new Queue();
  const turns = Array.from({ length: 20_000 }, (_, index) => turn(`t${index}`, index));
  queue.reset(turns, true);
  expect(queue.needsSnapshot).toBe(false);
  for (const each of turns.slice(0, 10_001)) queue.apply({ ...each, state: "ended" });
  queue.apply(turn("new", 30_000));
  expect(queue.view().rows).toHaveLength(9999);
  expect(queue.needsSnapshot).toBe(true);
});
