import { BACKGROUND, INTERACTIVE, NORMAL } from "./rank.ts";

/** How many starts a priority takes before the next lower one gets one. */
const RUN = 8;

/** Says which levels have a turn waiting. */
type IsWaiting = (level: number) => boolean;

/**
 * Which priority is next at one limit. The better one is, until it has had its run. A lower one that is due stays so
 * until it starts, and its start ends the interactive run, so two in a row never pass an interactive turn.
 */
export class Priorities {
  private interactiveRun = 0;
  private normalRun = 0;

  get isLevel(): boolean {
    return this.interactiveRun + this.normalRun === 0;
  }

  order(): number[] {
    const { interactiveRun, normalRun } = this;
    const isBackgroundDue = normalRun >= RUN || interactiveRun >= RUN * RUN;
    if (isBackgroundDue)
      return interactiveRun < RUN ? [INTERACTIVE, BACKGROUND, NORMAL] : [BACKGROUND, NORMAL, INTERACTIVE];
    return interactiveRun < RUN ? [INTERACTIVE, NORMAL, BACKGROUND] : [NORMAL, INTERACTIVE, BACKGROUND];
  }

  /** Counts a start. A run grows only while a lower priority waits. */
  count(level: number, isWaiting: IsWaiting): void {
    const isPassing = level === INTERACTIVE && (isWaiting(NORMAL) || isWaiting(BACKGROUND));
    this.interactiveRun = isPassing ? this.interactiveRun + 1 : 0;
    if (level === BACKGROUND || !isWaiting(BACKGROUND)) this.normalRun = 0;
    else if (level === NORMAL) this.normalRun++;
  }

  /** Counts the start of the first level that waits, and gives that level. */
  take(isWaiting: IsWaiting): number | undefined {
    const level = this.order().find(isWaiting);
    if (level !== undefined) this.count(level, isWaiting);
    return level;
  }

  copy(): Priorities {
    return Object.assign(new Priorities(), this);
  }
}

/** The starts that each level gets before the order repeats, while these levels keep waiting. */
export function roundOf(isWaiting: IsWaiting): number[] {
  const [priorities, starts] = [new Priorities(), [0, 0, 0]];
  do {
    const level = priorities.take(isWaiting);
    if (level !== undefined) starts[level] = (starts[level] as number) + 1;
  } while (!priorities.isLevel);
  return starts;
}

/** How many starts come before a level's turn that has `index` ahead of it there. `sizes` are the levels' queues. */
export function startsBefore(from: Priorities, sizes: readonly number[], level: number, index: number): number {
  const priorities = from.copy();
  const left = sizes.with(level, index + 1);
  const isWaiting = (each: number): boolean => (left[each] as number) > 0;
  let count = 0;
  while (left.some((size, each) => size > 0 && each !== level)) {
    if (priorities.isLevel) {
      const round = roundOf(isWaiting);
      const rounds = Math.min(
        ...left.map((size, each) => (size > 0 ? Math.floor((size - 1) / (round[each] as number)) : Infinity)),
      );
      for (const [each, starts] of round.entries()) {
        left[each] = (left[each] as number) - rounds * starts;
        count += rounds * starts;
      }
    }
    const next = priorities.take(isWaiting) as number;
    left[next] = (left[next] as number) - 1;
    if (!isWaiting(level)) return count;
    count++;
  }
  return count + (left[level] as number) - 1;
}
