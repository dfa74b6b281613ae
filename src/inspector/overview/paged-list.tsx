import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { LIMITS } from "../../protocol/limits.ts";
import { useSettled } from "../live.ts";
import { Empty, numeral } from "../parts.tsx";

const PAGE_ROWS = 25;

/** The place in a list that the service searches and pages. */
export function usePaging(kind: string) {
  // Kept in the history entry, so that the Back button returns to the same search.
  const [typed, setTyped] = useState<string>(history.state?.[kind] ?? "");
  const search = useSettled(typed.trim());
  // The `after` of each page that led here, since the service pages only forwards.
  const [trail, setTrail] = useState<string[]>([]);
  useLayoutEffect(() => {
    history.replaceState({ ...history.state, [kind]: search }, "");
    setTrail([]);
  }, [search]);
  const query = { search: search || undefined, after: trail.at(-1), limit: PAGE_ROWS };
  return { kind, typed, setTyped, trail, setTrail, query };
}

interface Props {
  title: string;
  searchBy: string;
  paging: ReturnType<typeof usePaging>;
  page: { total: number; next: string | null };
  rows: number;
  children: ComponentChildren;
}

export function PagedList({ title, searchBy, paging, page, rows, children }: Props) {
  const { kind, typed, setTyped, trail, setTrail } = paging;
  const { total, next } = page;
  useEffect(() => {
    if (rows === 0) setTrail([]);
  }, [rows]);
  const forward = () => next !== null && next !== trail.at(-1) && setTrail([...trail, next]);
  return (
    <section class="card" aria-labelledby={`${kind}-title`}>
      <header>
        <h2 id={`${kind}-title`}>
          {title} <span class="total">{numeral(total)}</span>
        </h2>
        <input
          type="search"
          aria-label={`Search ${kind}`}
          placeholder={`Search by ${searchBy}`}
          // An emoji takes two of the units that a field counts.
          maxLength={2 * LIMITS.idChars}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </header>
      <div id={`${kind}-rows`}>
        {rows === 0 && total > 0 ? <Empty title={`No ${kind} match`}>Any part will do, in any case.</Empty> : children}
      </div>
      {(trail.length > 0 || next !== null) && (
        <nav class="pager" aria-label={`Pages of ${kind}`}>
          <span aria-live="polite">Page {trail.length + 1}</span>
          {/* A button that is really disabled would lose the keyboard's focus. */}
          <button
            id={`${kind}-previous`}
            type="button"
            aria-disabled={trail.length === 0}
            onClick={() => setTrail(trail.slice(0, -1))}
          >
            Previous
          </button>
          <button id={`${kind}-next`} type="button" aria-disabled={next === null} onClick={forward}>
            Next
          </button>
        </nav>
      )}
    </section>
  );
}
