import { Violation } from "../scenario.ts";
import { isPaused, lackAt, withRoom } from "./room.ts";
import type { Row } from "./rows.ts";
import { type Host, hostsOf, lineOf, type World } from "./world.ts";

/** The limits that turns in line lack, each with one of those turns. */
function shortages(world: World, line: readonly Row[]): [string | Host, Row][] {
  return line.flatMap((row, at) =>
    [...row.quotas, ...hostsOf(world, row)]
      .filter((scope) => lackAt(world, row, line.slice(0, at), scope))
      .map((scope): [string | Host, Row] => [scope, row]),
  );
}

const describe = ({ settings }: World, line: readonly Row[]): string =>
  JSON.stringify([settings.tenants, line.map(({ id, level, parent, progress }) => [id, level, parent?.id, progress])]);

/** Whenever all waiting turns wait for one limit, the turn that is shown first starts next. */
export class Front {
  private shown: { id: string; limit: string | Host; line: string } | undefined;

  /** Call after a pump. */
  note(world: World, positionOf: (row: Row) => number | null | undefined): void {
    this.shown = undefined;
    const waiting = world.rows.filter((row) => row.isWaiting || row.isResuming);
    const isAlike = (row: Row): boolean =>
      row.isWaiting &&
      row.spec.kind === waiting[0]?.spec.kind &&
      !isPaused(world, row) &&
      hostsOf(world, row).length === 1;
    if (waiting.length < 2 || !waiting.every(isAlike)) return;
    const line = lineOf(world);
    const lacked = line.length === waiting.length ? shortages(world, line) : [];
    const [limit] = lacked[0] ?? [];
    if (limit === undefined || !lacked.every(([scope]) => scope === limit)) return;
    const positions = line.map(positionOf);
    if (!line.every((_, at) => positions.includes(at + 1)))
      throw new Violation("position", `${line.map(({ id }) => id)} have the positions ${positions}`);
    this.shown = { id: (line[positions.indexOf(1)] as Row).id, limit, line: describe(world, line) };
  }

  /** Call just before a start. */
  judge(world: World, line: readonly Row[], starter: Row): void {
    const { shown } = this;
    this.shown = undefined;
    if (shown === undefined || shown.id === starter.id || shown.line !== describe(world, line)) return;
    const isOneLimit = shortages(world, line).every(([scope]) => scope === shown.limit);
    if (isOneLimit && [...withRoom(world, line)].some(({ id }) => id === shown.id))
      throw new Violation("position", `${starter.id} started, but ${shown.id} was shown first`);
  }
}
