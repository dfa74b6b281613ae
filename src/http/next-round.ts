let round: Promise<void> | undefined;

/**
 * Resolves once Node has read every request that is ready. Requests that wait for it then go through each later step
 * together, which keeps that step's code in the processor's caches and lets a remote store pipeline them.
 */
export function nextRound(): Promise<void> {
  round ??= new Promise((resolve) => {
    setImmediate(() => {
      round = undefined;
      resolve();
    });
  });
  return round;
}
