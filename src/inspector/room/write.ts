import { useRef, useState } from "preact/hooks";
import { HttpError } from "../../client/index.ts";
import { troubleOf } from "../trouble.ts";

/** Runs one change at a time, so that a double click makes one, and keeps the reason why the last failed. */
export function useWrite() {
  const isRunning = useRef(false);
  const [state, setState] = useState<{ isBusy?: boolean; failure?: string }>({});
  async function write(change: () => Promise<void>) {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    try {
      await change();
      setState({});
    } catch (error) {
      setState({ failure: failureOf(error) });
    } finally {
      isRunning.current = false;
    }
  }
  return { write, ...state };
}

function failureOf(error: unknown): string {
  const { title, advice } = troubleOf(error);
  const isRefusal = error instanceof HttpError && error.status < 500;
  return `${title} ${isRefusal ? advice : "Try again: it will not be done twice."}`;
}
