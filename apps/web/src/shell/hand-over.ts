// A new tab has no session storage, so it asks the open ones for their token. The channel reaches only this origin's
// pages in this browser profile, and stores nothing.
import { token } from "../api.ts";

const CHANNEL = "turngate.token";
/** Long enough for open tabs to answer, and short enough to go unnoticed when there are none. */
const GATHER_MS = 200;
/** A busy tab's answer is still taken for this long, while the sign-in form shows. */
const LATE_MS = 10_000;

type Message = { type: "ask" } | Offer;
interface Offer {
  type: "offer";
  token: string;
  /** When the operator last pressed something in that tab. */
  usedAtMs: number;
}

/** Answers other tabs for as long as this one is signed in. */
export function answerNewTabs(): void {
  let usedAtMs = 0;
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, () => (usedAtMs = Date.now()), { capture: true, passive: true });
  }
  const channel = new BroadcastChannel(CHANNEL);
  channel.addEventListener("message", ({ data }: MessageEvent<Message>) => {
    const held = token.get();
    if (data.type === "ask" && held !== null)
      channel.postMessage({ type: "offer", token: held, usedAtMs } satisfies Offer);
  });
}

/** Tabs may hold different tokens. `take` gets that of the one used last, from which the link was opened. */
export async function askOpenTabs(take: (token: string) => void): Promise<void> {
  const channel = new BroadcastChannel(CHANNEL);
  const offers: Offer[] = [];
  let isLate = false;
  channel.addEventListener("message", ({ data }: MessageEvent<Message>) => {
    if (data.type !== "offer") return;
    if (isLate) take(data.token);
    else offers.push(data);
  });
  channel.postMessage({ type: "ask" } satisfies Message);
  setTimeout(() => channel.close(), LATE_MS);
  await new Promise((resolve) => setTimeout(resolve, GATHER_MS));
  isLate = true;
  const [latest] = offers.sort((a, b) => b.usedAtMs - a.usedAtMs);
  if (latest !== undefined) take(latest.token);
}
