/** A setting that stops start-up. Its message is one line, and never holds a secret. */
export class SettingError extends Error {
  override readonly name = "SettingError";
}

/** Gives undefined for text that it cannot read. */
export type Parse<T> = (text: string) => T | undefined;

const within = (value: number, min: number, max: number) => (value >= min && value <= max ? value : undefined);

export function wholeNumber(min: number, max: number): Parse<number> {
  return (text) => (/^\d+$/.test(text) ? within(Number(text), min, max) : undefined);
}

export function oneOf<const T extends string>(...choices: T[]): Parse<T> {
  return (text) => choices.find((choice) => choice === text.toLowerCase());
}

export const parseSwitch: Parse<boolean> = (text) => {
  if (/^(true|1)$/i.test(text)) return true;
  return /^(false|0)$/i.test(text) ? false : undefined;
};

export const parseBytes: Parse<number> = (text) => {
  const [, amount, prefix = "", binary] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])(i?)b|b)?$/i.exec(text) ?? [];
  if (amount === undefined || (prefix === "" && amount.includes("."))) return undefined;
  const power = prefix === "" ? 0 : "kmgt".indexOf(prefix.toLowerCase()) + 1;
  return within(Math.floor(Number(amount) * (binary ? 1024 : 1000) ** power), 1000, 2 ** 44);
};

const UNIT_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const AMOUNT = String.raw`(\d+(?:\.\d+)?)`;
const SHORT_DURATION = new RegExp(
  `^${Object.keys(UNIT_MS)
    .map((unit) => `(?:${AMOUNT} ?${unit} ?)?`)
    .join("")}$`,
);
const ISO_DURATION = new RegExp(`^P(?:${AMOUNT}D)?(?:T(?=.)(?:${AMOUNT}H)?(?:${AMOUNT}M)?(?:${AMOUNT}S)?)?$`, "i");

/** Reads 90s, 1h30m and PT30M as milliseconds. */
export const parseDuration: Parse<number> = (text) => {
  const amounts = (SHORT_DURATION.exec(text) ?? ISO_DURATION.exec(text))?.slice(1) ?? [];
  const ms = Object.values(UNIT_MS).reduce((sum, unitMs, index) => sum + Number(amounts[index] ?? 0) * unitMs, 0);
  return within(Math.round(ms), 1, 3650 * UNIT_MS.d);
};

/** A token travels in a header, which cannot carry anything else. */
export const parseToken: Parse<string> = (text) => (/^[!-~]{1,4096}$/.test(text) ? text : undefined);
