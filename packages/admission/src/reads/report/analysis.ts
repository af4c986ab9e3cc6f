import type { Report, ReportLevel, ReportSection } from "@turngate/contracts";
import type { Slices } from "@turngate/scheduler";
import type { Evidence, Subject } from "./evidence.ts";
import { conclude, narrowestOf } from "./findings.ts";
import { type Level, levelsOf } from "./levels.ts";

const MAX_SECTIONS = 100;

function hostsThenBusiest(a: Subject, b: Subject): number {
  if (a.kind !== b.kind) return a.kind === "host" ? -1 : 1;
  return b.runs.length - a.runs.length || (a.name < b.name ? -1 : 1);
}

function rowOf({ uncertainty: _uncertainty, endings: _endings, errors: _errors, ...row }: Level): ReportLevel {
  return row;
}

export function* analyse(evidence: Evidence): Slices<Report> {
  const { turns, firstMs, lastMs, fromMs, guard } = evidence;
  const waits = evidence.waitTables.rows();
  yield;
  const tables = { ...waits, guard, profiles: evidence.profiles.rows(), tokensByTenant: evidence.tokens.rows() };
  if (turns === 0) return { turns, from: null, to: null, narrowest: null, sections: [], ...tables };
  yield;
  const subjects = [...evidence.subjects.values()].filter(({ runs }) => runs.length > 0).sort(hostsThenBusiest);
  const sections: ReportSection[] = [];
  for (const subject of subjects.slice(0, MAX_SECTIONS)) {
    const levels = yield* levelsOf(subject, fromMs);
    sections.push({ kind: subject.kind, name: subject.name, levels: levels.map(rowOf), ...conclude(levels) });
    yield;
  }
  const [from, to] = [new Date(firstMs).toISOString(), new Date(lastMs).toISOString()];
  return { turns, from, to, narrowest: narrowestOf([...evidence.waits.values()]), sections, ...tables };
}
