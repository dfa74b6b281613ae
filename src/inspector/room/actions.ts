import type { RequestStatus, WindowMessage } from "../../client/index.ts";

export interface Removal {
  kind: "unpin" | "erase";
  message: WindowMessage;
}

/** What the owner can do with a message, wherever it is shown. */
export interface Actions {
  goTo(windowSeq: number): void;
  answer(request: RequestStatus): void;
  remove(removal: Removal): void;
}
