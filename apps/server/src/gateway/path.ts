import { badPath } from "@turngate/providers";

export const GATEWAY_PREFIX = "/gateway/";

export interface GatewayPath {
  provider: string;
  turnId: string | undefined;
  /** `run` was not sure that the caller's key is for this upstream. None may go there, or none that is known as a vendor's. */
  doubt: "keyless" | "guessed" | undefined;
  /** The rest of the path, as the caller spelled it, without empty segments. */
  segments: string[];
  /** A trailing slash and the query, as the caller spelled them. */
  tail: string;
}

function decodeName(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw badPath("is not percent-encoded UTF-8");
  }
}

export function parseGatewayPath(url: string): GatewayPath {
  const mark = url.includes("?") ? url.indexOf("?") : url.length;
  const path = url.slice(GATEWAY_PREFIX.length, mark);
  const [provider = "", ...rest] = path.split("/").filter((segment) => segment !== "");
  const turnId = rest[0] === "turns" ? rest[1] : undefined;
  const doubt = turnId !== undefined && (rest[2] === "keyless" || rest[2] === "guessed") ? rest[2] : undefined;
  const segments = turnId === undefined ? rest : rest.slice(doubt ? 3 : 2);
  return {
    provider: decodeName(provider),
    turnId: turnId === undefined ? undefined : decodeName(turnId),
    doubt,
    segments,
    tail: (segments.length > 0 && path.endsWith("/") ? "/" : "") + url.slice(mark),
  };
}

/** A base path to which OpenAI's clients add no version: `/v4`, Gemini's `/v1beta/openai`, an Azure deployment, Codex's. */
const WHOLE_BASE = /\/v\d+([a-z]+\d*)?(\/(.+\/)?openai)?$|\/deployments\/[^/]+$|\/backend-api\/codex$/;

/**
 * Clients disagree on whether `/v1` belongs to the base URL or to the path, and all of them are given one address.
 * So a caller's `/v1` goes where the upstream has none, and Anthropic's is added for a caller that leaves it out.
 */
function withVersionOf(base: readonly string[], segments: readonly string[]): readonly string[] {
  const isWhole = WHOLE_BASE.test(`/${base.join("/")}`);
  if (segments[0] === "v1" && (isWhole || segments[1] === "deployments")) return segments.slice(1);
  return segments[0] === "messages" && !isWhole ? ["v1", ...segments] : segments;
}

/** Joins the caller's path to the upstream's base path, whose end the caller may have repeated. */
export function joinPath(basePath: string, segments: readonly string[]): string {
  const base = basePath.split("/").filter((segment) => segment !== "");
  let shared = Math.min(base.length, segments.length);
  while (shared > 0 && !base.slice(-shared).every((segment, index) => segment === segments[index])) shared--;
  return `/${[...base, ...(shared > 0 ? segments.slice(shared) : withVersionOf(base, segments))].join("/")}`;
}
