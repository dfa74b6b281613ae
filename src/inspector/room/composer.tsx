import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { RequestStatus, Status } from "../../client/index.ts";
import { canonicalId } from "../../protocol/ids.ts";
import { KiB, LIMITS } from "../../protocol/limits.ts";
import { Access } from "../access.tsx";
import { legibleName, Name, Snippet } from "../foreign-text.tsx";
import { type Draft, eventOf, KINDS, placeholderOf, rememberName, useDraft } from "./draft.ts";
import { useWrite } from "./write.ts";

interface Props {
  channelId: string;
  status: Status;
  /** The request that the draft answers. */
  answered: RequestStatus | undefined;
  stopAnswering(): void;
  onPosted(): void;
}

/** The box in which the owner writes as a person. */
export function Composer({ channelId, status, answered, stopAnswering, onPosted }: Props) {
  const { client } = useContext(Access);
  const field = useRef<HTMLTextAreaElement>(null);
  const { write, isBusy, failure } = useWrite();
  const [warnings, setWarnings] = useState<string[]>();
  const { draft, edit } = useDraft(answered);
  useLayoutEffect(() => answered && field.current?.focus(), [answered]);

  const agentIds = status.agents.map(({ agentId }) => agentId);
  const fault = faultOf(answered ? { ...draft, to: "" } : draft, agentIds);
  async function post() {
    setWarnings(undefined);
    const result = await client.send({
      channelId,
      channelName: status.teams[0]?.channelName,
      ...eventOf(draft, answered),
    });
    rememberName(draft.senderId);
    setWarnings(result.warnings);
    // The next message must not become a rule or a request by oversight.
    edit({ content: "", kind: "remark" });
    stopAnswering();
    onPosted();
  }
  function submit(event: Event) {
    event.preventDefault();
    field.current?.focus();
    if (draft.content.trim() !== "" && !fault) write(post);
  }
  function onKeyDown(event: KeyboardEvent) {
    // A phone's keyboard has no Shift with which to make a new line.
    const sends =
      event.key === "Enter" && !event.shiftKey && !event.isComposing && !matchMedia("(pointer: coarse)").matches;
    if (sends) submit(event);
    else if (event.key === "Escape") stopAnswering();
  }

  return (
    <form class="composer" aria-label="Write as a person" onSubmit={submit}>
      {answered && <Answering {...answered} stop={stopAnswering} />}
      <textarea
        id="draft"
        ref={field}
        rows={2}
        dir="auto"
        aria-label="Message"
        placeholder={placeholderOf(draft)}
        readOnly={isBusy}
        value={draft.content}
        onInput={(event) => edit({ content: event.currentTarget.value })}
        onKeyDown={onKeyDown}
      />
      <div class="options">
        {!answered && <Recipient agentIds={agentIds} to={draft.to} edit={edit} />}
        <label>
          As
          <input
            required
            maxLength={LIMITS.idChars}
            spellcheck={false}
            value={draft.senderId}
            onInput={(event) => edit({ senderId: event.currentTarget.value })}
          />
        </label>
        <Kinds
          kinds={answered ? ["answer", "decline"] : ["remark", "request", "rule"]}
          chosen={draft.kind}
          edit={edit}
        />
        <button type="submit" class="primary" aria-disabled={isBusy}>
          Send
        </button>
      </div>
      <div id="post-outcome" role="alert">
        {(fault || failure) && <p class="callout bad">{fault ?? `The post failed. ${failure}`}</p>}
        {warnings && <p class="callout warn">Posted, with a warning: {warnings.join(". ")}</p>}
      </div>
    </form>
  );
}

function faultOf({ content, senderId, to }: Draft, agentIds: string[]): string | undefined {
  if (content !== "" && senderId.trim() === "") return "Give your name under “As”.";
  if (agentIds.includes(canonicalId(senderId)))
    return "That name is an agent's, so the others would not know that a person wrote.";
  if (to && !agentIds.includes(to)) return "That agent does not read this channel. Choose another.";
  const isTooLong = new TextEncoder().encode(content).length > LIMITS.contentBytes;
  return isTooLong
    ? `A message holds at most ${LIMITS.contentBytes / KiB} KiB. Shorten it, or send it in parts.`
    : undefined;
}

type Edit = (change: Partial<Draft>) => void;

function Kinds({ kinds, chosen, edit }: { kinds: Draft["kind"][]; chosen: Draft["kind"]; edit: Edit }) {
  return (
    <div class="tabs" role="radiogroup" aria-label="Kind">
      {kinds.map((kind) => (
        <label key={kind}>
          <input type="radio" name="kind" checked={kind === chosen} onChange={() => edit({ kind })} />
          {KINDS[kind]}
        </label>
      ))}
    </div>
  );
}

function Recipient({ agentIds, to, edit }: { agentIds: string[]; to: string; edit: Edit }) {
  // One that has left stays chosen, or a private draft would go to everyone.
  const choices = [...new Set(to ? [...agentIds, to] : agentIds)].sort();
  return (
    <label>
      To
      <select value={to} onChange={(event) => edit({ to: event.currentTarget.value })}>
        <option value="">Everyone</option>
        {choices.map((agentId) => (
          <option key={agentId} value={agentId}>
            {legibleName(agentId)}
          </option>
        ))}
      </select>
    </label>
  );
}

function Answering({ message: { senderId, target, content }, stop }: RequestStatus & { stop(): void }) {
  return (
    <div class="answering">
      <span>
        Answering <Name of={senderId} kind="name" /> {target ? "in private" : "for all to see"}:
      </span>
      <Snippet text={content} />
      <button type="button" class="quiet" onClick={stop}>
        Cancel
      </button>
    </div>
  );
}
