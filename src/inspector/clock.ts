/** The Date header counts whole seconds and takes time to arrive, so a smaller difference proves nothing. */
const TOLERANCE_MS = 3000;

let skewMs = 0;

/** The time by the service's clock: ages, and so the briefing, must not depend on the operator's. */
export function serviceTime(): number {
  return Date.now() + skewMs;
}

export function noteServiceTime(dateHeader: string | null): void {
  const lead = Date.parse(dateHeader ?? "") - Date.now();
  skewMs = Math.abs(lead) > TOLERANCE_MS ? lead : 0;
}
