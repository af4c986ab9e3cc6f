import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { API_VERSION, API_VERSION_HEADER, TurngateError } from "@turngate/contracts";
import { show } from "@turngate/contracts/schemas";
import { reportFailure } from "../telemetry/defects.ts";
import type { RoleOf } from "../tokens/tokens.ts";
import { refuse, send } from "./replies.ts";
import { type Endpoint, makeRouter } from "./router.ts";
import type { SiteCheck } from "./site-check.ts";

interface AppParts {
  endpoints: readonly Endpoint[];
  checkSite: SiteCheck;
  roleOf: RoleOf;
}

/** What every request passes through: the site check, the router, the token, then its endpoint. */
export function makeApp({ endpoints, checkSite, roleOf }: AppParts): RequestListener {
  const route = makeRouter(endpoints);

  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    try {
      response.setHeader(API_VERSION_HEADER, API_VERSION);
      checkSite(request.headers);
      const { url = "", method = "" } = request;
      const mark = url.indexOf("?");
      const path = mark === -1 ? url : url.slice(0, mark);
      const match = route(method, path);
      if (match.endpoint === undefined) {
        if (match.methods.length === 0) {
          throw new TurngateError("not_found", `There is no route ${show(path)}: /openapi.json lists them`);
        }
        response.setHeader("allow", match.methods.join(", "));
        throw new TurngateError(
          "method_not_allowed",
          `${show(path)} takes ${match.methods.join(" or ")}, not ${method}`,
        );
      }
      const { endpoint, params } = match;
      const role = roleOf(request.headers.authorization);
      if (role === undefined && endpoint.access !== "anyone") {
        response.setHeader("www-authenticate", "Bearer");
        throw new TurngateError(
          "unauthorized",
          'The token is missing or wrong: send "Authorization: Bearer" with the text of client.token or operator.token',
        );
      }
      if (endpoint.access === "operator" && role !== "operator") {
        throw new TurngateError("forbidden", "Only the operator may do this: use the token in operator.token");
      }
      const query = mark === -1 ? "" : url.slice(mark + 1);
      send(response, await endpoint.handle({ request, response, role, roleOf, params, query }));
    } catch (cause) {
      refuse(response, cause);
    }
  };

  // No fiber is forked for a request: that would take about a fifth of a busy server's time.
  return (request, response) => {
    answer(request, response).catch((cause) => response.destroy(reportFailure(cause)));
  };
}
