import type { PageQuery } from "../../client/index.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { byId, onTyped } from "../dom.ts";
import { emptyState, numeral } from "../parts.ts";
import { patch } from "../patch.ts";

const PAGE_ROWS = 25;

type Kind = "agents" | "channels";

/** A list that the service searches and pages. */
export class PagedList {
  readonly #kind: Kind;
  readonly #refresh: () => void;
  readonly #whenNone: () => Node;
  #search: string;
  /** The `after` of each page that led here, since the service pages only forwards. */
  #trail: string[] = [];
  #next: string | null = null;

  constructor(kind: Kind, refresh: () => void, whenNone: () => Node) {
    this.#kind = kind;
    this.#refresh = refresh;
    this.#whenNone = whenNone;
    const field = this.#part<HTMLInputElement>("search");
    // An emoji takes two of the units that a field counts.
    field.maxLength = 2 * LIMITS.idChars;
    // Kept in the history entry, so that the Back button returns to the same search.
    this.#search = field.value = history.state?.[kind] ?? "";
    onTyped(field, () => {
      this.#search = field.value.trim();
      history.replaceState({ ...history.state, [kind]: this.#search }, "");
      this.#turnTo([]);
    });
    this.#part("previous").addEventListener("click", () => {
      if (this.#trail.length > 0) this.#turnTo(this.#trail.slice(0, -1));
    });
    this.#part("next").addEventListener("click", () => {
      if (this.#next !== null) this.#turnTo([...this.#trail, this.#next]);
    });
  }

  get query(): PageQuery {
    return { search: this.#search || undefined, after: this.#trail.at(-1), limit: PAGE_ROWS };
  }

  show({ total, next }: { total: number; next: string | null }, rows: Node | undefined): void {
    if (!rows && this.#trail.length > 0) {
      this.#turnTo([]);
      return;
    }
    this.#next = next;
    const isFirst = this.#trail.length === 0;
    const whenEmpty = () =>
      total === 0 ? this.#whenNone() : emptyState(`No ${this.#kind} match`, "Any part will do, in any case.");
    patch(this.#part("rows"), rows ?? whenEmpty());
    patch(this.#part("total"), numeral(total));
    patch(this.#part("page"), `Page ${this.#trail.length + 1}`);
    this.#part("pager").hidden = isFirst && next === null;
    // A button that is really disabled would lose the keyboard's focus.
    this.#part("previous").ariaDisabled = String(isFirst);
    this.#part("next").ariaDisabled = String(next === null);
  }

  #turnTo(trail: string[]): void {
    this.#trail = trail;
    this.#next = null;
    this.#refresh();
  }

  #part<Found extends HTMLElement>(part: string): Found {
    return byId<Found>(`${this.#kind}-${part}`);
  }
}
