import type { IncomingMessage } from "node:http";
import { TurngateError } from "@turngate/contracts";
import { isOwnUser } from "../http/local-caller.ts";
import { ownHeader } from "../http/request-headers.ts";
import type { SiteCheck } from "../http/site-check.ts";
import type { RoleOf } from "../tokens/tokens.ts";

/** `Authorization` carries the provider's key here, so turngate's token has a header of its own. */
export async function checkAccess(request: IncomingMessage, checkSite: SiteCheck, roleOf: RoleOf): Promise<void> {
  checkSite(request.headers);
  // A page's images and links send no Origin.
  const site = request.headers["sec-fetch-site"];
  if (site === "cross-site" || site === "same-site") {
    throw new TurngateError("forbidden", "The call comes from another site's page: call from a program");
  }
  if (roleOf(`Bearer ${ownHeader(request, "token") ?? ""}`) !== undefined || (await isOwnUser(request))) return;
  const message =
    "x-turngate-token is missing or wrong: as another user, through a proxy or from another machine, send it with the text of client.token";
  throw new TurngateError("unauthorized", message);
}
