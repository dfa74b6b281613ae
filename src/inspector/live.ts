import { useContext, useEffect, useState } from "preact/hooks";
import type { ChannelClient } from "../client/index.ts";
import { Access } from "./access.tsx";
import { isFinal } from "./trouble.ts";

const PAUSE_MS = { shortest: 2000, longest: 10_000 };
/** A read that takes long is repeated less often, so that an open tab never weighs on the service. */
const PAUSE_PER_WORK = 10;
const TYPING_PAUSE_MS = 150;

export interface Live<Data> {
  /** The last good answer. */
  data?: Data;
  /** Why the last read failed, if it did. */
  error?: unknown;
}

/** Reads again and again, one read at a time, and rests while the tab is hidden. A new `query` starts over. */
export function useLive<Data>(query: unknown, load: (client: ChannelClient, signal: AbortSignal) => Promise<Data>) {
  const { client } = useContext(Access);
  const [live, setLive] = useState<Live<Data>>({});
  useEffect(() => {
    let reading = new AbortController();
    let timer: number | undefined;
    const stop = () => {
      clearTimeout(timer);
      reading.abort();
    };
    const quit = () => {
      stop();
      document.removeEventListener("visibilitychange", read);
    };
    async function read() {
      if (document.hidden) return;
      stop();
      reading = new AbortController();
      const { signal } = reading;
      const startedAt = performance.now();
      const outcome: Live<Data> = await load(client, signal).then(
        (data) => ({ data }),
        (error) => ({ error }),
      );
      if (signal.aborted) return;
      setLive(({ data }) => ({ data, ...outcome }));
      if (isFinal(outcome.error)) return quit();
      const earned = (performance.now() - startedAt) * PAUSE_PER_WORK;
      timer = setTimeout(read, Math.min(Math.max(earned, PAUSE_MS.shortest), PAUSE_MS.longest));
    }
    document.addEventListener("visibilitychange", read);
    read();
    return quit;
  }, [client, JSON.stringify(query)]);
  return live;
}

/** The value as it was when the typing last paused. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
