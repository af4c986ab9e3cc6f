import { describePacing, formatBytes, formatCores, type HostStatus, memorySumOf } from "@turngate/contracts";
import type { ReactNode } from "react";

const signed = (mib: number): string => `${mib < 0 ? "−" : ""}${Math.abs(mib)} MiB`;

/** The sum behind the host's verdict on the next in line. */
export function Forecast({ host }: { host: HostStatus }): ReactNode {
  const { memory, cpu, next } = host;
  const pacing = describePacing(host);
  const sum = memory && memorySumOf(memory);
  const terms: [name: string, mib: number][] | null = sum && [
    ["Available", sum.available],
    ["Promised", -sum.promised],
    ["Kept", -sum.kept],
    ["Spare", sum.spare],
  ];
  if (!terms && !cpu && !next) return null;
  return (
    <div className="forecast-sum">
      <h3>Room for new work</h3>
      {terms && (
        <table className="forecast small" aria-label="Memory forecast">
          <tbody>
            {terms.map(([name, mib]) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>{signed(mib)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {sum && <p className="muted small">Kept: {sum.keptFor}</p>}
      {cpu && (
        <p className="muted small">
          Of {formatCores(cpu.cores)}: {cpu.usedCores} used, {cpu.promisedCores} promised, {cpu.spareCores} spare with
          leeway. Other programs' load is not counted.
        </p>
      )}
      {next && (
        <p className="muted small">
          The next {next.kind} needs {formatBytes(next.memory.expected)}
          {next.cpu.expected > 0 && ` and ${formatCores(next.cpu.expected)}`}
        </p>
      )}
      {pacing && <p className="amber small">{pacing}</p>}
    </div>
  );
}
