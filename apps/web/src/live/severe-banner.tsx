import { formatBytes, type HeavyTurn, type HostStatus, SIGNAL_LABELS } from "@turngate/contracts";
import { type ReactNode, useState } from "react";
import { AimedButton } from "../actions/buttons.tsx";
import { ForceStopDialog } from "../actions/force-stop-dialog.tsx";
import { useCanOperate, useStatus } from "../feed/store.ts";
import { threadLink, turnLink } from "../shell/route.ts";
import { labelOf, nameOf } from "../turns/names.tsx";

function Banner({ host, onStop }: { host: HostStatus; onStop: ((turn: HeavyTurn) => void) | undefined }): ReactNode {
  const severe = host.signals.filter(({ level }) => level === "severe").map(({ name }) => name);
  const causes = severe.map((name) => SIGNAL_LABELS[name]);
  // Killing the largest turn is a cure only for a lack of memory.
  const isDiskAlone = severe.every((name) => name === "ioFull");
  const lacksMemory = !isDiskAlone || host.guard?.isShort;
  const heaviest = lacksMemory ? host.heaviest : [];
  const hold = isDiskAlone
    ? "New turns wait at first, and then start one at a time."
    : "New turns wait until it recovers.";
  const advice = heaviest.length > 0 ? "These turns use the most memory:" : "No running turn has a measured process.";
  return (
    <section className="notice danger severe" aria-label={`Severe pressure on ${host.name}`}>
      <div role="alert">
        <h2>
          Host {host.name} is under severe pressure{causes.length > 0 && `: ${causes.join(", ")}`}
        </h2>
        <p>
          {host.paceByHostLoad ? hold : "Pacing is off, so it holds no turn back."}{" "}
          {lacksMemory
            ? advice
            : "Programs are waiting for the disk, and turngate cannot tell which of them keeps it busy."}
        </p>
      </div>
      <ul>
        {heaviest.map((turn) => (
          <li key={turn.id}>
            <div className="severe-names">
              <a className="open" href={turnLink(turn.id)}>
                {labelOf(turn)}
              </a>
              {turn.threadId !== null && <a href={threadLink(turn.threadId)}>{turn.threadId}</a>}
            </div>
            <span className="figures">{formatBytes(turn.bytes)}</span>
            {onStop && (
              <AimedButton
                target={`Ask ${turn.id}`}
                className="button small danger"
                aria-label={`Force stop ${nameOf(turn)}`}
                onPress={() => onStop(turn)}
              >
                Force stop
              </AimedButton>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

export function SevereBanners(): ReactNode {
  const { hosts, capabilities } = useStatus();
  const canStop = useCanOperate() && capabilities.forceStop;
  // Held here, so that the question stays about one turn however the banner changes behind it.
  const [chosen, setChosen] = useState<HeavyTurn>();
  return (
    <>
      {hosts
        .filter(({ pressure }) => pressure === "severe")
        .map((host) => (
          <Banner key={host.name} host={host} onStop={canStop ? setChosen : undefined} />
        ))}
      {chosen && <ForceStopDialog turn={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}
