import { type ReactNode, useEffect, useLayoutEffect, useSyncExternalStore } from "react";
import { LateResult } from "../actions/late-result.tsx";
import { token } from "../api.ts";
import { useCell } from "../cell.ts";
import { follow } from "../feed/follow.ts";
import { store } from "../feed/store.ts";
import { HistoryPage } from "../history/history-page.tsx";
import { LivePage } from "../live/live-page.tsx";
import { ReportPage } from "../report/report-page.tsx";
import { SettingsPage } from "../settings/settings-page.tsx";
import { ThreadPage } from "../thread/thread-page.tsx";
import { TimelinePage } from "../timeline/timeline-page.tsx";
import { TurnPage } from "../turn/turn-page.tsx";
import { ConnectionNotice } from "./connection-notice.tsx";
import { Header } from "./header.tsx";
import { noteReturn, takeReturn } from "./return-to.ts";
import { type Route, useHash, useRoute } from "./route.ts";
import { SignIn } from "./sign-in.tsx";

const TITLES = {
  live: "Live",
  history: "History",
  thread: "Thread",
  turn: "Turn",
  settings: "Settings",
  report: "Report",
  timeline: "Timeline",
};

/** These pages do not wait for the snapshot of the queue. */
const READS_FOR_ITSELF: readonly Route["page"][] = ["history", "turn", "report", "timeline"];

function Page({ route }: { route: Route }): ReactNode {
  if (route.page === "settings") return <SettingsPage />;
  if (route.page === "timeline") return <TimelinePage />;
  if (route.page === "report") return <ReportPage />;
  if (route.page === "thread") return <ThreadPage key={route.id} threadId={route.id} />;
  if (route.page === "turn") return <TurnPage key={route.id} id={route.id} />;
  if (route.page === "history") return <HistoryPage />;
  return <LivePage />;
}

function SignedIn({ route }: { route: Route }): ReactNode {
  const hasStatus = useSyncExternalStore(store.status.subscribe, () => store.status.get() !== null);
  const loaded = useCell(store.hasSnapshot) || (hasStatus && READS_FOR_ITSELF.includes(route.page));
  useEffect(() => {
    const controller = new AbortController();
    follow(controller.signal);
    return () => controller.abort();
  }, []);
  return (
    <>
      <ConnectionNotice loaded={loaded} />
      <LateResult />
      {loaded ? <Page route={route} /> : <h1 className="empty muted">Connecting to the server</h1>}
    </>
  );
}

export function App(): ReactNode {
  const route = useRoute();
  const current = useCell(token);
  const hash = useHash();
  useEffect(() => {
    if (current === null) noteReturn(hash);
    else takeReturn();
  }, [current, hash]);
  const place = "id" in route ? `${route.page} ${route.id}` : route.page;
  useLayoutEffect(() => void scrollTo(0, 0), [place]);
  return (
    <>
      <title>{`${current === null ? "Sign in" : TITLES[route.page]} · turngate`}</title>
      <Header route={route} signedIn={current !== null} />
      <main className="page">{current === null ? <SignIn /> : <SignedIn key={current} route={route} />}</main>
    </>
  );
}
