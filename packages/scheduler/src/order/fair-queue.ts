import { Deadlines } from "../collections/deadlines.ts";
import { SortedList } from "../collections/sorted-list.ts";

// Weighted fair queuing (Demers, Keshav and Shenker), where every start has the same size.
//
// Each flow has a tag: the virtual time at which its next start begins. A start moves its flow's tag on by 1 ÷ weight,
// and the virtual time by 1 ÷ the weights of all flows in the queue. The flow whose next start would end first goes
// next. A flow that joins begins at the virtual time, so it has saved nothing up.
//
// It departs from the algorithm in one way: a start may go to a flow that is not first, when those before it have no
// room. They stay first, but lose what they could not use, or a flow that was stuck for a day would be owed a day.
//
// The bound: while its flow is in the queue, a start comes within two rounds, each of all weights ÷ its own.

/** No more flows than this are passed by one start. */
export const MAX_PASSED = 64;
const MAX_IDLE = 1024;

interface Flow<Key, Value> {
  key: Key;
  value: Value;
  weight: number;
  tag: number;
  /** Orders flows whose next starts would end together. */
  serial: number;
  /** How many starts there had been when it left. Unset while it is in the queue. */
  leftAt: number | undefined;
}

const endOf = ({ tag, weight }: Flow<unknown, unknown>): number => tag + 1 / weight;

export class FairQueue<Key, Value> {
  private readonly flows = new Map<Key, Flow<Key, Value>>();
  private readonly order = new SortedList<Flow<Key, Value>>((a, b) => endOf(a) - endOf(b) || a.serial - b.serial);
  /** A flow that has left is forgotten once the virtual time has caught up with its tag. */
  private readonly idle = new Deadlines<Key>();
  private now = 0;
  private weights = 0;
  private starts = 0;
  private serial = 0;

  get size(): number {
    return this.order.size;
  }

  /** The value of a flow that is in the queue. */
  get(key: Key): Value | undefined {
    const flow = this.flows.get(key);
    return flow?.leftAt === undefined ? flow?.value : undefined;
  }

  /** The next flow's first. */
  *values(): IterableIterator<Value> {
    for (const { value } of this.order) yield value;
  }

  /** Gives the flow's value, which `make` makes for a new one. */
  join(key: Key, weight: number, make: () => Value): Value {
    const flow = this.flows.get(key) ?? { key, value: make(), weight, tag: 0, serial: 0, leftAt: -1 };
    if (flow.leftAt === undefined) return flow.value;
    // A flow that has missed no start was not idle.
    if (flow.leftAt !== this.starts) this.retag(flow, Math.max(flow.tag, this.now));
    flow.weight = weight;
    flow.leftAt = undefined;
    this.flows.set(key, flow);
    this.idle.set(key, undefined);
    this.order.add(flow);
    this.weights += weight;
    return flow.value;
  }

  leave(key: Key): void {
    const flow = this.flows.get(key) as Flow<Key, Value>;
    this.order.delete(flow);
    this.weights = this.order.size === 0 ? 0 : this.weights - flow.weight;
    flow.leftAt = this.starts;
    this.idle.set(key, flow.tag);
    // With no start to move the virtual time on, flows that come and go would pile up.
    for (const idle of this.idle.size > MAX_IDLE ? this.idle.takeDue(this.now) : []) this.flows.delete(idle);
  }

  /** Counts a start of a flow that is in the queue. */
  charge(key: Key): void {
    const flow = this.flows.get(key) as Flow<Key, Value>;
    const passed: Flow<Key, Value>[] = [];
    for (const each of this.order) if (each === flow || passed.push(each) === MAX_PASSED) break;
    this.now = Math.max(this.now, flow.tag);
    for (const each of passed) this.move(each, Math.max(each.tag, this.now - 1 / each.weight));
    this.move(flow, endOf(flow));
    this.now += 1 / this.weights;
    this.starts++;
    for (const idle of this.idle.takeDue(this.now)) this.flows.delete(idle);
  }

  private move(flow: Flow<Key, Value>, tag: number): void {
    this.order.delete(flow);
    this.retag(flow, tag);
    this.order.add(flow);
  }

  private retag(flow: Flow<Key, Value>, tag: number): void {
    flow.tag = tag;
    flow.serial = ++this.serial;
  }
}
