const UNIT_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const AMOUNT = String.raw`(\d+(?:\.\d+)?)`;
const SHORT_DURATION = new RegExp(
  `^${Object.keys(UNIT_MS)
    .map((unit) => `(?:${AMOUNT} ?${unit} ?)?`)
    .join("")}$`,
);
const ISO_DURATION = new RegExp(`^P(?:${AMOUNT}D)?(?:T(?=.)(?:${AMOUNT}H)?(?:${AMOUNT}M)?(?:${AMOUNT}S)?)?$`, "i");

/** Reads 90s, 1h30m and PT30M as milliseconds. */
export function parseDuration(text: string): number | undefined {
  const amounts = (SHORT_DURATION.exec(text) ?? ISO_DURATION.exec(text))?.slice(1) ?? [];
  const ms = Object.values(UNIT_MS).reduce((sum, unitMs, index) => sum + Number(amounts[index] ?? 0) * unitMs, 0);
  return ms >= 0.5 && ms <= 3650 * UNIT_MS.d ? Math.round(ms) : undefined;
}
