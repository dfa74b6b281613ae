import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ChannelMessages, ChannelMessagesQuery } from "../../client/index.ts";
import { useAddress } from "../address.ts";

export const PAGE_MESSAGES = 100;
const NEWEST = { newest: true, limit: PAGE_MESSAGES };
/** This near to the end of the list counts as at its end. */
const END_PX = 24;

export interface Page extends ChannelMessages {
  /** What it answers. */
  query: ChannelMessagesQuery;
}

/** A message to scroll to, once it is on the page. */
interface Destination {
  windowSeq: number | "newest";
  /** Where on the screen. In the centre it is also highlighted. */
  block: "start" | "center" | "end";
}

export type Place = ReturnType<typeof usePlace>;

/** Which part of a channel is read. The address keeps the message that the owner last went to. */
export function usePlace() {
  const [at, setAt] = useAddress("at");
  const [query, setQuery] = useState<ChannelMessagesQuery>(NEWEST);
  const [destination, setDestination] = useState<Destination>({
    windowSeq: /^[1-9]\d{0,14}$/.test(at ?? "") ? Number(at) : "newest",
    block: "center",
  });
  return {
    query,
    setQuery,
    destination,
    goTo(windowSeq: number, block: Destination["block"] = "center") {
      setAt(String(windowSeq));
      setDestination({ windowSeq, block });
    },
    goToNewest() {
      setAt(undefined);
      setDestination({ windowSeq: "newest", block: "end" });
      setQuery(NEWEST);
    },
  };
}

/** Goes to the destination. Then it follows the newest message, or holds still while the owner is away from that. */
export function useScrolling(page: Page, { destination, query, setQuery }: Place) {
  const list = useRef<HTMLDivElement>(null);
  const reached = useRef<Destination | undefined>(undefined);
  const [isAway, setAway] = useState(false);
  const isCurrent = JSON.stringify(page.query) === JSON.stringify(query);

  function onScroll() {
    if (!isCurrent || !list.current) return;
    const { scrollTop, scrollHeight, clientHeight } = list.current;
    const isAtEnd = page.next === null && scrollHeight - scrollTop - clientHeight < END_PX;
    setAway(!isAtEnd);
    // Each new message would push one that is being read off the newest page.
    const [first] = page.messages;
    if (!isAtEnd && query.newest && first) setQuery({ after: first.windowSeq - 1, limit: 2 * PAGE_MESSAGES });
  }

  useLayoutEffect(() => {
    const box = list.current;
    if (!isCurrent || !box) return;
    const { windowSeq, block } = destination;
    const isUnderWay = reached.current !== destination;
    if (isUnderWay && windowSeq !== "newest") {
      const post = box.querySelector<HTMLElement>(`[data-seq="${windowSeq}"]`);
      if (!post && query.after !== windowSeq - 1) return setQuery({ after: windowSeq - 1, limit: PAGE_MESSAGES });
      post?.scrollIntoView({ block });
      // Otherwise the keyboard reaches its buttons only through those of every other message.
      post?.focus({ preventScroll: true });
    } else if (isUnderWay || !isAway) {
      if (page.next !== null) return setQuery(NEWEST);
      box.scrollTop = box.scrollHeight;
    }
    reached.current = destination;
    onScroll();
  }, [page, destination]);

  // The message box grows at the list's expense.
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => list.current?.scrollTo(0, list.current.scrollHeight));
    if (!isAway && list.current) observer.observe(list.current);
    return () => observer.disconnect();
  }, [isAway]);

  return { list, isAway, onScroll };
}
