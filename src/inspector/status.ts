import { byId, h } from "./dom.ts";
import { patch } from "./patch.ts";
import type { Trouble } from "./trouble.ts";

export function showLive(): void {
  show("live", "Live");
}

export function showLocked(): void {
  show("locked", "No access");
}

export function showTrouble({ title, advice, isFinal }: Trouble): void {
  show("trouble", isFinal ? "Stopped" : "Retrying", h("p", {}, h("strong", {}, title), ` ${advice}`));
}

/** Stays until dismissed, since the operator may be looking elsewhere when it happens. */
export function showRestart(): void {
  const banner = byId("restart");
  banner.hidden = false;
  byId("dismiss-restart").onclick = () => {
    banner.hidden = true;
  };
}

function show(state: string, label: string, banner?: Node): void {
  document.body.dataset.state = state;
  patch(byId("pulse"), label);
  patch(byId("trouble"), banner);
}
