import { messageOf } from "@turngate/contracts";
import { hasCode } from "@turngate/gate";
import { request, setToken, token } from "../api.ts";
import { cell } from "../cell.ts";
import { kept } from "../storage.ts";
import { askOpenTabs } from "./hand-over.ts";
import { takeReturn } from "./return-to.ts";

/** Why the sign-in form is showing, when something went wrong. */
export const signInProblem = cell<string | null>(null);

/** A tab that was signed out stays so through a reload, whatever other tabs are open. */
const signedOut = kept("sessionStorage", "turngate.signedOut");

export function signOut(problem: string | null): void {
  signedOut.set("yes");
  signInProblem.set(problem);
  setToken(null);
}

/** Trades the one-time code in the address, if there is one, for a token. The code leaves the history first. */
export async function redeemCode(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (code === null) return;
  history.replaceState(null, "", location.pathname + takeReturn());
  try {
    setToken((await request<{ token: string }>("/v1/sign-in", { body: { code } })).token);
  } catch (cause) {
    signInProblem.set(messageOf(cause));
  }
}

/** Signs a new tab in as an open one is. */
export async function joinOpenTabs(): Promise<void> {
  const isNew = (): boolean => token.get() === null && signedOut.get() === null && signInProblem.get() === null;
  if (isNew()) await askOpenTabs((offered) => isNew() && setToken(offered));
}

/** Resolves to what is wrong with the token, if anything is. */
export async function signInWith(pasted: string): Promise<string | undefined> {
  signInProblem.set(null);
  // Anything else cannot go in a header, and would be reported as an outage.
  if (!/^[!-~]+$/.test(pasted)) return "That is not a token: paste it alone, with no spaces.";
  try {
    await request("/v1/whoami", { bearer: pasted });
    setToken(pasted);
  } catch (cause) {
    if (hasCode(cause, "unauthorized")) {
      return "The server does not know this token. Paste the text of operator.token or client.token, from its data directory.";
    }
    signInProblem.set(messageOf(cause));
  }
  return undefined;
}
