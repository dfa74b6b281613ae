import { useState } from "preact/hooks";

/** Puts these parameters into the page's address, so that a reload, a link and the Back button find the same place. */
export function writeAddress(parameters: Record<string, string | undefined>): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(parameters)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}

export function readAddress(name: string): string | undefined {
  return new URLSearchParams(location.search).get(name) || undefined;
}

/** State that lives in the address. */
export function useAddress(name: string): [string | undefined, (value: string | undefined) => void] {
  const [value, setValue] = useState(() => readAddress(name));
  return [
    value,
    (next) => {
      writeAddress({ [name]: next });
      setValue(next);
    },
  ];
}
