import type { Static, TObject } from "@sinclair/typebox";
import type { PostRequest, PostResult, SearchRequest, SearchResult } from "../protocol/types.ts";
import { readArguments } from "./arguments.ts";
import { explainFailure } from "./failures.ts";

/** The service, as one agent. A refusal is thrown as a `Refusal`, or as an error with the service's `problem`. */
export interface ToolBackend {
  search(request: SearchRequest): Promise<SearchResult>;
  post(request: PostRequest): Promise<PostResult>;
}

interface ToolContext {
  backend: ToolBackend;
  /** Confines the call to these channels; an empty list allows nothing. Only this opens a `chat:` channel to posts. */
  channelIds?: string[];
}

interface ToolResult {
  text: string;
  isError: boolean;
}

export interface Tool {
  name: string;
  title: string;
  description: string;
  /** JSON Schema. It has no unions, which some providers refuse. */
  parameters: TObject;
  readOnly: boolean;
  /** Never rejects: whatever goes wrong becomes a result that tells the model what to do. */
  run(args: unknown, context: ToolContext): Promise<ToolResult>;
}

interface ToolDefinition<Parameters extends TObject> extends Omit<Tool, "run"> {
  parameters: Parameters;
  /** The argument behind each field of the route that has another name, so that a refusal names the right one. */
  argumentOf: Record<string, keyof Static<Parameters> & string>;
  /** What the model should do when the service gives no answer. */
  onOutage: string;
  execute(args: Static<Parameters>, context: ToolContext): Promise<string>;
}

const CLOSED = "Channels cannot be read or posted to from this conversation. Go on without them.";

export function defineTool<Parameters extends TObject>(definition: ToolDefinition<Parameters>): Tool {
  const { execute, argumentOf, onOutage, ...described } = definition;
  return {
    ...described,
    async run(args, context) {
      if (context.channelIds?.length === 0) return { text: CLOSED, isError: true };
      try {
        return { text: await execute(readArguments(definition.parameters, args), context), isError: false };
      } catch (error) {
        return { text: explainFailure(error, argumentOf, onOutage), isError: true };
      }
    },
  };
}
