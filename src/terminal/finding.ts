/** The state of one link between a message and an agent's prompt. Only a fault fails the command. */
export interface Finding {
  check: string;
  status: "ok" | "warning" | "fault" | "skipped";
  detail: string;
  fix?: string;
}

const finding =
  (status: Finding["status"]) =>
  (check: string, detail: string, fix?: string): Finding => ({ check, status, detail, fix });

export const ok = finding("ok");
export const warning = finding("warning");
export const fault = finding("fault");
export const skipped = finding("skipped");
