import { BOUNDS } from "@turngate/contracts";
import { AgentCheckup, jsonSchemaOf } from "@turngate/contracts/schemas";

const TEXT = { type: "string" };
const ROLE = { type: "string", enum: ["operator", "client"] };

function objectOf(properties: object, required: string[] = Object.keys(properties)): object {
  const schema = { type: "object", required, properties, additionalProperties: false };
  return { content: { "application/json": { schema } } };
}

function responsesOf(properties: object): object {
  return {
    200: { description: "Success", ...objectOf(properties) },
    default: { $ref: "#/components/responses/Problem" },
  };
}

/** These exist only over HTTP, so the shared table of operations does not describe them. */
export const HTTP_ONLY_PATHS = {
  "/v1/sign-in-links": {
    post: {
      operationId: "createSignInLink",
      summary: "Make a one-time link that signs the operator in to the dashboard",
      description: "Needs the operator's token.",
      responses: responsesOf({ url: TEXT }),
    },
  },
  "/v1/sign-in": {
    post: {
      operationId: "signIn",
      summary: "Trade the code of a sign-in link for the token",
      security: [],
      requestBody: { required: true, ...objectOf({ code: TEXT }) },
      responses: responsesOf({ token: TEXT, role: ROLE }),
    },
  },
  "/v1/whoami": {
    get: { operationId: "whoami", summary: "Read the token's role", responses: responsesOf({ role: ROLE }) },
  },
  "/v1/agents": {
    get: {
      operationId: "agents",
      summary: "Check which coding agents on the server's machine are wired",
      description: "Needs the operator's token.",
      responses: responsesOf({ agents: { type: "array", items: jsonSchemaOf(AgentCheckup) } }),
    },
  },
  "/v1/tokens/rotate": {
    post: {
      operationId: "rotateTokens",
      summary: "Replace both tokens",
      description: "Needs the operator's token.",
      requestBody: {
        required: false,
        ...objectOf({ overlapMs: { type: "number", minimum: 0, maximum: BOUNDS.durationMs } }, []),
      },
      responses: responsesOf({ oldTokensWorkUntil: TEXT }),
    },
  },
};
