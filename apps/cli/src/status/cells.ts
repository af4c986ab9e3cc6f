import type { Turn } from "@turngate/contracts";
import { table } from "../terminal/table.ts";
import { cut, plain } from "../terminal/text.ts";

export const NONE = "-";

export function short(text: string | null, length: number): string {
  return text === null ? NONE : cut(plain(text), length);
}

/** A table after a blank line, or nothing if it has no rows. */
export function section(header: string[], rows: string[][]): string[] {
  return rows.length === 0 ? [] : ["", ...table([header, ...rows])];
}

/** The columns for priority and tenant, each only if one of the turns uses it. */
export function shareColumns(turns: readonly Turn[]): { header: string[]; cells(turn: Turn): string[] } {
  const isUsed = [turns.some(({ priority }) => priority !== "normal"), turns.some(({ tenant }) => tenant)];
  const used = (cells: string[]): string[] => cells.filter((_, column) => isUsed[column]);
  return {
    header: used(["PRIORITY", "TENANT"]),
    cells: ({ priority, tenant }) => used([priority, short(tenant, 20)]),
  };
}
