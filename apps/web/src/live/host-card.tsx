import { formatBytes, type HostStatus, type Pressure, type SignalName } from "@turngate/contracts";
import type { ReactNode } from "react";
import { Chart, type Series } from "./chart.tsx";
import { Forecast } from "./forecast.tsx";
import { GuardPanel } from "./guard/guard.tsx";

const PRESSURE_BADGES: Record<Pressure, [tone: string, text: string]> = {
  calm: ["ok", "Calm"],
  elevated: ["warn", "Elevated"],
  severe: ["danger", "Severe"],
  unknown: ["", "Pressure unknown"],
};

function badgeOf({ silent, guard, pressure }: HostStatus): [tone: string, text: string] {
  if (silent) return ["danger", "Silent"];
  // Memory can run short before any task has stalled on it.
  return guard?.isShort && pressure !== "severe" ? ["warn", "Memory short"] : PRESSURE_BADGES[pressure];
}

function signal(name: SignalName, label: string, color: string): Series & { name: SignalName } {
  return {
    name,
    label,
    color,
    read: (host) => host.signals.find((each) => each.name === name)?.value ?? null,
    readPast: (host) => host.readings[name] ?? null,
  };
}

const STALLS = [
  signal("memorySome", "Memory, some", "accent"),
  signal("memoryFull", "Memory, full", "danger"),
  signal("cgroupMemoryFull", "Cgroup", "ok"),
  signal("ioFull", "I/O", "warn-mark"),
];
const MACOS = [signal("macosLevel", "macOS level", "accent")];
const CPU = [signal("cpu", "Load", "accent")];
const MEMORY: Series[] = [
  {
    label: "Available",
    color: "ok",
    read: (host) => host.memory?.availableBytes ?? null,
    readPast: ({ memory }) => memory && memory.totalBytes - memory.usedBytes,
  },
  {
    label: "Promised",
    color: "warn-mark",
    read: (host) => host.memory?.promisedBytes ?? null,
    readPast: ({ memory }) => memory && memory.promisedBytes,
  },
];

const percent = (value: number): string => `${value < 10 ? Math.round(value * 10) / 10 : Math.round(value)}%`;

export function HostCard({ host, inFleet }: { host: HostStatus; inFleet: boolean }): ReactNode {
  const has = ({ name }: { name: SignalName }): boolean => host.signals.some((each) => each.name === name);
  const stalls = STALLS.filter(has);
  const [tone, text] = badgeOf(host);
  const cap = host.maxRunningTurns === null ? "running, no cap" : `of ${host.maxRunningTurns} running`;
  const toolCap = host.maxRunningTools === null ? "" : ` of ${host.maxRunningTools}`;
  return (
    <section className="card stack host" aria-label={`Host ${host.name}`}>
      <div>
        <div className="card-title">
          <h2 className="cut" title={host.name}>
            Host {host.name}
          </h2>
          {inFleet && host.leader && <span className="badge accent">Leader</span>}
          {host.cpuBusy && <span className="badge warn">CPU busy</span>}
          <span className={`badge ${tone}`}>{text}</span>
        </div>
        <p className="muted small">
          {host.running} {cap} · pacing {host.paceByHostLoad ? "on" : "off"}
          {(host.runningTools > 0 || toolCap !== "") && ` · ${host.runningTools}${toolCap} in tools`}
        </p>
      </div>
      <GuardPanel host={host} />
      {stalls.length > 0 && <Chart title="Pressure" host={host} series={stalls} top={10} format={percent} />}
      {MACOS.some(has) && <Chart title="Pressure" host={host} series={MACOS} top={4} format={String} />}
      {CPU.some(has) && <Chart title="CPU" host={host} series={CPU} top={100} format={percent} />}
      {host.memory && (
        <Chart title="Memory" host={host} series={MEMORY} top={host.memory.totalBytes} format={formatBytes} />
      )}
      {host.paceByHostLoad && <Forecast host={host} />}
      {host.signals.length === 0 && !host.memory && (
        <p className="muted">
          {host.silent ? "This host has stopped reporting, and gets no new turns." : "No readings from this host yet."}
        </p>
      )}
    </section>
  );
}
