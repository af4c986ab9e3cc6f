import type { AgentCheckup } from "@turngate/contracts";
import { type ReactNode, useState } from "react";
import { request } from "../api.ts";
import { useCanOperate } from "../feed/store.ts";
import { useAnswer } from "../use-answer.ts";

const BADGES: Record<AgentCheckup["state"], [text: string, className: string]> = {
  wired: ["Wired", "badge ok"],
  broken: ["Broken", "badge danger"],
  "not set up": ["Not set up", "badge warn"],
  "not installed": ["Not installed", "badge"],
};

/** Only the operator may ask, and a server that checks no agents gets no card. */
export function AgentsCard(): ReactNode {
  const canAsk = useCanOperate();
  const [asked, setAsked] = useState(0);
  const answer = useAnswer(asked, canAsk, () => request<{ agents: AgentCheckup[] }>("/v1/agents"));
  const agents = answer?.value?.agents;
  if (answer === undefined || agents?.length === 0) return null;
  return (
    <section className="card stack" aria-labelledby="agents-title">
      <div className="card-title">
        <h2 id="agents-title">Agents</h2>
        <button type="button" className="button small" disabled={!canAsk} onClick={() => setAsked(asked + 1)}>
          {answer.to === asked ? "Check again" : "Checking…"}
        </button>
      </div>
      {answer.fault && <p className="error">The agents could not be checked. {answer.fault}</p>}
      <ul className="agents">
        {agents?.map(({ name, state, file, mends }) => (
          <li key={name}>
            <div className="card-title">
              <b title={file}>{name}</b>
              <span className={BADGES[state][1]}>{BADGES[state][0]}</span>
            </div>
            {mends.map((fix) => (
              <p key={fix} className="whole muted small">
                {fix}
              </p>
            ))}
          </li>
        ))}
      </ul>
    </section>
  );
}
