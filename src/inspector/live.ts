import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { type ChannelClient, HttpError } from "../client/index.ts";
import { Access } from "./access.tsx";
import { isFinal, OVERDUE } from "./trouble.ts";

const PAUSE_MS = { shortest: 2000, longest: 10_000 };
/** Reads that keep taking long are repeated less often, so that an open tab never weighs on the service. */
const PAUSE_PER_WORK = 10;
const OVERDUE_MS = 2000;
const TYPING_PAUSE_MS = 150;

export interface Live<Data> {
  /** The answer to show. */
  data?: Data;
  /** Why the last read failed, if it did. */
  error?: unknown;
  /** Present while a newer answer is held back. */
  catchUp?: () => void;
}

interface Refreshable {
  /** Reads again now. */
  refresh(): void;
}

/**
 * Reads again and again, one read at a time, and rests while the tab is hidden. A new `query` starts over.
 * An answer that `disturbs` the operator is held back, unless the operator asked for it.
 */
export function useLive<Data>(
  query: unknown,
  load: (client: ChannelClient, signal: AbortSignal) => Promise<Data>,
  disturbs?: (next: Data) => boolean,
): Live<Data> & Refreshable {
  const { client } = useContext(Access);
  const [refreshes, setRefreshes] = useState(0);
  const [live, setLive] = useState<Live<Data>>({});
  useEffect(() => {
    let reading = new AbortController();
    let timer: number | undefined;
    let isFirstAnswer = true;
    let lastWorkMs = 0;

    function stop() {
      clearTimeout(timer);
      reading.abort();
    }
    function quit() {
      stop();
      document.removeEventListener("visibilitychange", readIfVisible);
    }
    function readIfVisible() {
      if (!document.hidden) read();
    }
    function show(data: Data) {
      if (isFirstAnswer || !disturbs?.(data)) setLive({ data });
      else setLive((held) => ({ data: held.data, catchUp: () => setLive({ data }) }));
      isFirstAnswer = false;
    }
    async function read() {
      stop();
      reading = new AbortController();
      const { signal } = reading;
      const startedAt = performance.now();
      let pauseMs = PAUSE_MS.shortest;
      timer = setTimeout(() => setLive((last) => ({ ...last, error: last.error ?? OVERDUE })), OVERDUE_MS);
      try {
        const data = await load(client, signal);
        signal.throwIfAborted();
        show(data);
        const workMs = performance.now() - startedAt;
        // One slow read may have met a hang, and a long pause would then say "Live" through the next.
        pauseMs = Math.min(Math.max(Math.min(workMs, lastWorkMs) * PAUSE_PER_WORK, pauseMs), PAUSE_MS.longest);
        lastWorkMs = workMs;
      } catch (error) {
        if (signal.aborted) return;
        setLive(({ data }) => ({ data, error }));
        if (isFinal(error)) return quit();
      }
      clearTimeout(timer);
      timer = setTimeout(readIfVisible, pauseMs);
    }

    document.addEventListener("visibilitychange", readIfVisible);
    read();
    return quit;
  }, [client, JSON.stringify(query), refreshes]);
  return { ...live, refresh: () => setRefreshes((count) => count + 1) };
}

/** Wraps a read that only an admin may make. For another token it gives undefined, and is not tried again. */
export function useIfAdmin(): <Data>(read: () => Promise<Data>) => Promise<Data | undefined> {
  const isRefused = useRef(false);
  return async (read) => {
    try {
      return isRefused.current ? undefined : await read();
    } catch (error) {
      isRefused.current = error instanceof HttpError && error.code === "wrong_role";
      if (isRefused.current) return undefined;
      throw error;
    }
  };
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
