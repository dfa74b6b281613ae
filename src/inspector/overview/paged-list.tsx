import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { LIMITS } from "../../protocol/limits.ts";
import { readAddress, writeAddress } from "../address.ts";
import { Name } from "../foreign-text.tsx";
import { useSettled } from "../live.ts";
import { Empty, numeral, Pager } from "../parts.tsx";

const PAGE_ROWS = 25;

/** The place in a list that the service searches and pages. It is kept in the address. */
export function usePaging(kind: string) {
  const [typed, setTyped] = useState(readAddress(kind) ?? "");
  const search = useSettled(typed.trim()) || undefined;
  // The `after` of each page that led here, since the service pages only forwards. A link has only the last.
  const [trail, keepTrail] = useState<string[]>(
    () => history.state?.[kind] ?? [readAddress(`${kind}After`) ?? []].flat(),
  );
  function setTrail(next: string[]) {
    history.replaceState({ ...history.state, [kind]: next }, "");
    writeAddress({ [kind]: search, [`${kind}After`]: next.at(-1) });
    keepTrail(next);
  }
  useLayoutEffect(() => {
    if (search !== readAddress(kind)) setTrail([]);
  }, [search]);
  return { kind, typed, setTyped, trail, setTrail, query: { search, after: trail.at(-1), limit: PAGE_ROWS } };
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
  const after = trail.at(-1);
  const back = () => setTrail(trail.slice(0, -1));
  const forward = () => next !== null && next !== after && setTrail([...trail, next]);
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
      <Pager kind={kind} back={after === undefined ? undefined : back} forward={next === null ? undefined : forward}>
        {after !== undefined && ["After ", <Name key="after" of={after} />]}
      </Pager>
    </section>
  );
}
