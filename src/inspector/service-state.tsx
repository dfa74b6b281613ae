import type { Diagnostics } from "../client/index.ts";
import { Name } from "./foreign-text.tsx";
import { counted } from "./parts.tsx";

/** What is wrong with the service itself. */
export function ServiceFaults({ model, storeFault }: Diagnostics) {
  return (
    <>
      {storeFault && (
        <p id="store-fault" class="callout bad" role="alert">
          <strong>The store takes no writes.</strong> <Name of={storeFault} />
        </p>
      )}
      {model.state === "missing" && (
        <p id="model-fault" class="callout warn">
          <strong>The model is missing, so messages are recalled by their words alone.</strong> It is tried again. The
          cause: <Name of={model.cause ?? "not known"} />
        </p>
      )}
    </>
  );
}

const MODEL_STATES = {
  off: "Recall is by words alone, since CCW_MODEL is off",
  loading: "Recall is by words until the model has loaded",
  missing: "Recall is by words until the model is there",
  ready: "Recall is by words and meaning",
} satisfies Record<Diagnostics["model"]["state"], string>;

export function ModelLine({ model: { state, name }, unembedded }: Diagnostics) {
  return (
    <footer id="model" class="facts">
      <span>{MODEL_STATES[state]}</span>
      {name && <Name of={name} kind="id" />}
      {state !== "off" && unembedded > 0 && <span>{counted(unembedded, "message")} still to read</span>}
    </footer>
  );
}
