// The tools' inputs. Each field takes its type and bounds from the contracts, and has words of its own for a model.
import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { messageOf, type TurnSpec } from "@turngate/contracts";
import {
  decoderOf,
  fieldOf,
  Integer,
  type JsonSchema,
  jsonSchemaOf,
  Name,
  SCHEMAS,
  type Schema,
  struct,
} from "@turngate/contracts/schemas";
import { MAX_WAIT_MS } from "./waits.ts";

type Described = readonly [schema: Schema, description: string];

/** Any other field is refused. */
function inputOf<Input>(
  described: Record<keyof Input, Described>,
  required: readonly (keyof Input)[] = [],
): StandardSchemaWithJSON<Input> {
  const entries = Object.entries<Described>(described);
  const isOptional = (name: string): boolean => !required.includes(name as keyof Input);
  const whole = struct(
    Object.fromEntries(entries.map(([name, [schema]]) => [name, { schema, isOptional: isOptional(name) }])),
  );
  const decode = decoderOf<Input>(whole);
  const describe = (): JsonSchema => ({
    ...jsonSchemaOf(whole),
    properties: Object.fromEntries(
      entries.map(([name, [schema, description]]) => [name, { ...jsonSchemaOf(schema), description }]),
    ),
  });
  return {
    "~standard": {
      version: 1,
      vendor: "turngate",
      jsonSchema: { input: describe, output: describe },
      validate(value) {
        try {
          return { value: decode(value) };
        } catch (cause) {
          return { issues: [{ message: messageOf(cause) }] };
        }
      },
    },
  };
}

/** The fields of a submit that a model may give. The transport behind it may have the operator's rights. */
const DELEGATED = {
  worker: "The worker that is to run the turn.",
  payload: "Any JSON, handed to the worker.",
  id: "Makes the call safe to repeat: the same id with the same arguments returns the same turn.",
  label: "Text that people see in the queue.",
  threadId: "Turns of one thread run one at a time, in order. Do not give your own thread.",
  provider: "The provider whose quota the turn uses.",
  model: "The model whose quota the turn uses. Needs provider.",
  pools: "Other quotas that the turn uses.",
  estimatedTokens: "The tokens that the turn is expected to use.",
  memoryBytes: "The memory that the turn is expected to reach.",
  waitTimeoutMs: "The turn ends as expired if it has not started by then.",
  ifLost: "What happens if the worker vanishes. Default: end.",
  blocksParent: "Suspends your turn until this one ends; do nothing but wait_for_turn meanwhile. Default: false.",
} satisfies { [Field in keyof TurnSpec]: string };
type Delegated = keyof typeof DELEGATED;

const delegated = Object.fromEntries(
  Object.entries(DELEGATED).map(([name, words]): [string, Described] => [
    name,
    [fieldOf(SCHEMAS.submit.input, name), words],
  ]),
) as Record<Delegated, Described>;

const callerTurnId: Described = [Name, "Your own turn. Leave it out if the connection already names it."];

export const NoInput = inputOf<object>({});

export const TurnInput = inputOf<{ id?: string }>({ id: [Name, "The turn. Default: your own."] });

export const DelegateInput = inputOf<Pick<TurnSpec, Delegated> & { callerTurnId?: string }>(
  { ...delegated, callerTurnId },
  ["worker"],
);

export const WaitInput = inputOf<{ id: string; timeoutMs?: number; callerTurnId?: string }>(
  {
    id: [Name, "The turn to wait for."],
    timeoutMs: [Integer(0, MAX_WAIT_MS), `How long this call may wait. Default and most: ${MAX_WAIT_MS}.`],
    callerTurnId,
  },
  ["id"],
);
