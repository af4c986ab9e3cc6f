import type { ReactNode } from "react";
import { useStatus } from "../feed/store.ts";
import { LiveTurns } from "../search/live-turns.tsx";
import { AgentsCard } from "./agents-card.tsx";
import { FirstTurn } from "./first-turn.tsx";
import { ShortageBanner } from "./guard/guard.tsx";
import { HostCard } from "./host-card.tsx";
import { SessionsCard } from "./sessions/sessions-card.tsx";
import { SevereBanners } from "./severe-banner.tsx";
import { QuotaCard } from "./sharing/quota-card.tsx";
import { TenantsCard } from "./sharing/tenants-card.tsx";
import { WindowsCard } from "./sharing/windows-card.tsx";
import { Summary } from "./summary.tsx";
import "./cards.css";

const EMPTY = <FirstTurn />;

export function LivePage(): ReactNode {
  const { paused, hosts, quotas, tenants, accounts } = useStatus();
  return (
    <>
      <h1 className="visually-hidden">Live</h1>
      {hosts.map((host) => (
        <ShortageBanner key={host.name} host={host} />
      ))}
      <SevereBanners />
      {paused && (
        <p className="notice warn">
          <strong>Paused.</strong> Waiting turns stay in line until the pause is lifted in{" "}
          <a href="#/settings">the settings</a>.
        </p>
      )}
      <div className="columns">
        <div className="stack">
          {hosts.map((host) => (
            <SessionsCard key={host.name} host={host} inFleet={hosts.length > 1} />
          ))}
          <Summary />
          <LiveTurns empty={EMPTY} />
        </div>
        <div className="side">
          {hosts.map((host) => (
            <HostCard key={host.name} host={host} inFleet={hosts.length > 1} />
          ))}
          <WindowsCard accounts={accounts} />
          <TenantsCard tenants={tenants} />
          <QuotaCard quotas={quotas} />
          <AgentsCard />
        </div>
      </div>
    </>
  );
}
