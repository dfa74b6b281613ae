import bytes from "bytes-iec";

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

export const parseBytes: Parse<number> = (text) => within(bytes.parse(text) ?? 0, 1000, 2 ** 44);

/** A token travels in a header, which cannot carry anything else. */
export const parseToken: Parse<string> = (text) => (/^[!-~]{1,4096}$/.test(text) ? text : undefined);
