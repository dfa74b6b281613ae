import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { HttpError } from "../../client/index.ts";
import { Access } from "../access.tsx";
import { Name, Snippet } from "../foreign-text.tsx";
import type { Removal } from "./actions.ts";
import { useWrite } from "./write.ts";

const WORDS = {
  unpin: {
    question: "Lift the pin of",
    button: "Lift the pin",
    effect:
      "It becomes an ordinary message, and goes if it is older than the channel keeps. Agents no longer get it with every turn.",
  },
  erase: {
    question: "Erase",
    button: "Erase for good",
    effect:
      "It goes from the channel, with the kept turns that quote it. This cannot be undone. An agent that was shown it may still have it in its conversation, so replace a leaked key.",
  },
};

/** Asks first. */
export function RemovalDialog({ kind, message, onRemoved, onClose }: Removal & { onRemoved(): void; onClose(): void }) {
  const { client } = useContext(Access);
  const dialog = useRef<HTMLDialogElement>(null);
  const { write, isBusy, failure } = useWrite();
  const { question, button, effect } = WORDS[kind];
  useLayoutEffect(() => dialog.current?.showModal(), []);
  async function remove() {
    await client[kind](message.windowSeq).catch((error) => {
      const isGoneAlready = error instanceof HttpError && error.code === "not_found";
      if (!isGoneAlready) throw error;
    });
    dialog.current?.close();
    // The button that had the focus goes with the message or the pin.
    document.getElementById("conversation")?.focus({ preventScroll: true });
    onRemoved();
  }
  return (
    <dialog ref={dialog} class="card" aria-labelledby="removal-title" onClose={onClose}>
      <h2 id="removal-title">
        {question} #{message.windowSeq}?
      </h2>
      <blockquote>
        <Name of={message.senderId} kind="name" /> <Snippet text={message.content.slice(0, 500)} />
      </blockquote>
      <p class="hint">{effect}</p>
      {failure && (
        <p class="callout bad" role="alert">
          {failure}
        </p>
      )}
      <div class="inline">
        <button type="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
        <button
          type="button"
          class={kind === "erase" ? "primary danger" : "primary"}
          aria-disabled={isBusy}
          onClick={() => write(remove)}
        >
          {button}
        </button>
      </div>
    </dialog>
  );
}
