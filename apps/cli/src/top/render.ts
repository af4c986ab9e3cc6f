import {
  counted,
  describeGuard,
  formatBytes,
  formatCpu,
  formatDuration,
  type HostStatus,
  leftBehindOn,
  totalBytesOf,
} from "@turngate/contracts";
import { columnsOf, fit } from "../terminal/table.ts";
import { plain } from "../terminal/text.ts";
import { fitted, type Group, groupsOf, linesIn, type Order, type Row } from "./rows.ts";

export interface View {
  columns: number;
  /** Given for a screen, which also gets a last line about the keys. */
  rows?: number;
  order: Order;
  hasColor: boolean;
}

interface Column {
  title: string;
  /** So that the table stands still while its figures change. */
  leastWidth: number;
  isNumber?: true;
  cell(row: Row): string;
}

const GAP = "  ";
const NAME_WIDTH = { least: 28, most: 48 };
const BAR_WIDTH = 16;
const RECENT_ACT_MS = 600_000;
const STYLES = { bold: 1, dim: 2, inverse: 7, yellow: 33 };
/** The states that ask for a person's attention. */
const NOTABLE = new Set(["waiting", "paused", "asking", "ended", "leftover"]);

const styled = ({ hasColor }: View, style: keyof typeof STYLES, text: string): string =>
  hasColor ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;

function bar(share: number): string {
  const eighths = Math.round(Math.min(1, share) * BAR_WIDTH * 8);
  return "█".repeat(eighths >> 3) + " ▏▎▍▌▋▊▉".charAt(eighths % 8);
}

/** A narrow terminal loses them from the end. */
function columnsFor(groups: readonly Group[], order: Order): Column[] {
  const figure = (row: Row): number => (order === "cpu" ? (row.cores ?? 0) : row.bytes);
  const largest = Math.max(1, ...groups.map(figure));
  return [
    { title: "STATE", leastWidth: 8, cell: ({ state }) => state },
    { title: "MEMORY", leastWidth: 8, isNumber: true, cell: ({ bytes }) => formatBytes(bytes) },
    { title: "CPU", leastWidth: 4, isNumber: true, cell: ({ cores }) => (cores === null ? "" : formatCpu(cores)) },
    { title: "AGE", leastWidth: 6, isNumber: true, cell: ({ ageMs }) => (ageMs ? formatDuration(ageMs) : "") },
    { title: "TTY", leastWidth: 5, cell: ({ terminal }) => terminal ?? "" },
    { title: "PID", leastWidth: 5, isNumber: true, cell: ({ pid }) => String(pid ?? "") },
    { title: `BY ${order.toUpperCase()}`, leastWidth: BAR_WIDTH + 1, cell: (row) => bar(figure(row) / largest) },
    { title: "THREAD", leastWidth: 6, cell: ({ threadId }) => fit(plain(threadId ?? ""), 36) },
  ];
}

/** What a long label loses is its middle, since its end has the project and tells two terminals apart. */
function shortened(name: string, width: number): string {
  if (columnsOf(name) <= width) return name;
  const end = [...name].slice(-Math.floor(width / 3)).join("");
  return fit(name, width - columnsOf(end)) + end;
}

function tableOf(groups: readonly Group[], view: View): string[] {
  const lines = groups.flatMap((group) => [
    { row: group as Row, name: plain(group.name), isTotal: true },
    ...group.parts.map((row) => ({ row, name: `  ${plain(row.name)}`, isTotal: false })),
  ]);
  const columns = columnsFor(groups, view.order).map((column) => ({
    ...column,
    width: Math.max(column.leastWidth, ...lines.map(({ row }) => columnsOf(column.cell(row)))),
  }));
  const room = (): number => columns.reduce((left, { width }) => left - width - GAP.length, view.columns);
  const longest = Math.max(NAME_WIDTH.least, ...lines.map(({ name }) => columnsOf(name)));
  const wanted = Math.min(longest, NAME_WIDTH.most);
  // The terminal is how a person finds a session, so a long name gives way before that does.
  while (columns.length > 3 && room() < (columns.length > 5 ? wanted : NAME_WIDTH.least)) columns.pop();
  const nameWidth = Math.max(8, Math.min(wanted, room()));
  const padding = (text: string, width: number): string => " ".repeat(Math.max(0, width - columnsOf(text)));
  const lineOf = (name: string, cell: (column: Column) => string): string =>
    [
      name + padding(name, nameWidth),
      ...columns.map((column) => {
        const text = cell(column);
        return column.isNumber ? padding(text, column.width) + text : text + padding(text, column.width);
      }),
    ].join(GAP);
  const header = lineOf("SESSION", ({ title }) => title);
  return [
    styled(view, "inverse", fit(view.hasColor ? header : header.trimEnd(), view.columns)),
    ...lines.map(({ row, name, isTotal }) => {
      const line = fit(lineOf(shortened(name, nameWidth), ({ cell }) => cell(row)).trimEnd(), view.columns);
      const marked = NOTABLE.has(row.state) ? styled(view, "yellow", line) : line;
      return isTotal ? styled(view, "bold", marked) : marked;
    }),
  ];
}

function headOf(host: HostStatus, view: View): string[] {
  const { name, memory, pressure, silent, sessions, guard } = host;
  const room = memory ? `${formatBytes(memory.availableBytes)} of ${formatBytes(memory.totalBytes)} available` : "";
  const load = silent ? ["silent, so these figures are old"] : [room, `pressure ${pressure}`];
  const living = sessions.filter(({ state }) => state !== "ended");
  const cores = living.reduce((sum, session) => sum + session.cores, 0);
  const left = leftBehindOn(host);
  const line = (text: string): string => fit(text, view.columns);
  const guardLine = line(plain(`Guard: ${describeGuard(host)}`));
  const lastAct = guard?.acts[0];
  const actAgeMs = lastAct ? Date.now() - Date.parse(lastAct.at) : Infinity;
  const leftovers = `${counted(left.length, "leftover")}: ${formatBytes(totalBytesOf(left))}. To end them: turngate clean`;
  return [
    line([fit(plain(name), 24), ...load].filter(Boolean).join(" · ")),
    line(
      living.length === 0
        ? "No agent is open. An agent is listed once it is wired: turngate setup"
        : `${counted(living.length, "session")}: ${formatBytes(totalBytesOf(living))}, ${formatCpu(cores)} CPU`,
    ),
    ...(guard ? [guard.isShort ? styled(view, "yellow", guardLine) : guardLine] : []),
    ...(lastAct && actAgeMs < RECENT_ACT_MS
      ? [line(`${formatDuration(actAgeMs)} ago: ${plain(lastAct.message)}`)]
      : []),
    ...(left.length === 0 ? [] : [styled(view, "yellow", line(leftovers))]),
  ];
}

/** The lines of `top`. On a screen the hosts share the rows, and one that needs few leaves the rest to the next. */
export function renderTop(hosts: readonly HostStatus[], view: View): string[] {
  const lines: string[] = [];
  const room = (view.rows ?? Infinity) - 1;
  let hidden = 0;
  for (const [index, host] of hosts.entries()) {
    const head = [...(index === 0 ? [] : [""]), ...headOf(host, view), ""];
    const groups = groupsOf(host, view.order);
    const shown = fitted(groups, Math.floor((room - lines.length) / (hosts.length - index)) - head.length - 1);
    hidden += linesIn(groups) - linesIn(shown);
    lines.push(...head, ...(shown.length === 0 ? [] : tableOf(shown, view)));
  }
  if (view.rows === undefined) return lines;
  const keys = `q quit · ${view.order === "cpu" ? "m sort by memory" : "c sort by CPU"}`;
  const more = hidden === 0 ? "" : ` · ${counted(hidden, "smaller row")} hidden: --once shows all`;
  const blank = Array.from({ length: Math.max(0, room - lines.length) }, () => "");
  return [...lines.slice(0, room), ...blank, styled(view, "dim", fit(keys + more, view.columns))];
}
