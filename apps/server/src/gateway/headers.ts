import type { IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { CREDENTIAL_HEADERS } from "@turngate/providers";
import { ownHeader } from "../http/request-headers.ts";

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|http2-settings)$/;
const NOT_FOR_UPSTREAM = /^(host|expect|content-length|x-turngate-.*)$/;
const ACCOUNT_HEADERS = ["cookie", "openai-organization", "openai-project"];
/** These would speak for this server's origin, which is not the upstream's. */
const NOT_FOR_CALLER = /^(access-control-.*|alt-svc|strict-transport-security|clear-site-data)$/;

function endToEnd({ headers }: IncomingMessage, unwanted: RegExp): OutgoingHttpHeaders {
  const named = headers.connection?.toLowerCase().split(/\s*,\s*/) ?? [];
  const kept: OutgoingHttpHeaders = Object.create(null);
  for (const name of Object.keys(headers)) {
    if (!HOP_BY_HOP.test(name) && !unwanted.test(name) && !named.includes(name)) kept[name] = headers[name];
  }
  return kept;
}

/** Says nothing of the body's length, which the sender must add. */
export function headersForUpstream(request: IncomingMessage, isKeyless: boolean): OutgoingHttpHeaders {
  const headers = endToEnd(request, NOT_FOR_UPSTREAM);
  if (isKeyless) for (const name of [...CREDENTIAL_HEADERS, ...ACCOUNT_HEADERS]) delete headers[name];
  return headers;
}

export function headersForCaller(reply: IncomingMessage): OutgoingHttpHeaders {
  const headers = endToEnd(reply, NOT_FOR_CALLER);
  // An upstream's page must not run scripts in the dashboard's origin.
  headers["content-security-policy"] = "sandbox";
  return headers;
}

export function poolsOf(request: IncomingMessage): string[] {
  const names = (ownHeader(request, "pools") ?? "").split(",").map((name) => name.trim());
  return [...new Set(names)].filter((name) => name !== "");
}
