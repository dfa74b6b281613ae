/** The Date header counts whole seconds and takes time to arrive, so a smaller difference proves nothing. */
const TOLERANCE_MS = 3000;

let skewMs = 0;

/** The time by the service's clock, so that the ages on the page agree with those in a briefing. */
export function serviceTime(): number {
  return Date.now() + skewMs;
}

export function noteServiceTime(dateHeader: string | null): void {
  const lead = Date.parse(dateHeader ?? "") - Date.now();
  skewMs = Math.abs(lead) > TOLERANCE_MS ? lead : 0;
}
