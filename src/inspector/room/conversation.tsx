import { isSameDay } from "date-fns/isSameDay";
import { Fragment } from "preact";
import { Empty, Moment } from "../parts.tsx";
import type { Actions } from "./actions.ts";
import { PAGE_MESSAGES, type Page, type Place, useScrolling } from "./place.ts";
import { Post } from "./post.tsx";

/** So many messages stay when the owner turns to the earlier or the later ones. */
const OVERLAP = 10;

interface Props {
  page: Page;
  place: Place;
  actions: Actions;
}

export function Conversation({ page, place, actions }: Props) {
  const { messages, requests, previous, next } = page;
  const { list, isAway, onScroll } = useScrolling(page, place);
  const requestAt = new Map(requests.map((request) => [request.message.windowSeq, request]));
  const answeredAt = new Map(requests.flatMap((request) => request.replies.map((reply) => [reply, request] as const)));
  const correctionOf = new Map(messages.map(({ replaces, windowSeq }) => [replaces, windowSeq]));
  const { windowSeq: sought, block } = place.destination;

  function showEarlier(first: number) {
    place.setQuery({ before: messages[OVERLAP]?.windowSeq ?? first + 1, limit: PAGE_MESSAGES });
    place.goTo(first, "end");
  }
  function showLater(last: number) {
    place.setQuery({ after: messages.at(-OVERLAP)?.windowSeq ?? last - 1, limit: PAGE_MESSAGES });
    place.goTo(last, "start");
  }
  return (
    <div class="conversation">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: not every browser lets the keyboard reach a box that scrolls */}
      <div id="conversation" ref={list} role="log" aria-label="Messages, oldest first" tabIndex={0} onScroll={onScroll}>
        {previous !== null && (
          <button type="button" class="turn-page" onClick={() => showEarlier(previous)}>
            Earlier messages
          </button>
        )}
        {messages.length === 0 && (
          <Empty title="No messages here">What you write below reaches the agents at their next turn.</Empty>
        )}
        {messages.map((message, index) => {
          const { windowSeq, receivedAt } = message;
          return (
            <Fragment key={windowSeq}>
              {!isSameDay(receivedAt, messages[index - 1]?.receivedAt ?? 0) && (
                <p class="day">
                  <Moment at={receivedAt} pattern="EEEE, d MMMM" />
                </p>
              )}
              <Post
                message={message}
                request={requestAt.get(windowSeq)}
                answered={answeredAt.get(windowSeq)}
                correctedBy={correctionOf.get(windowSeq)}
                isSought={windowSeq === sought && block === "center"}
                actions={actions}
              />
            </Fragment>
          );
        })}
        {next !== null && (
          <button type="button" class="turn-page" onClick={() => showLater(next)}>
            Later messages
          </button>
        )}
      </div>
      {isAway && (
        <button type="button" class="primary floating to-newest" onClick={place.goToNewest}>
          Go to the newest
        </button>
      )}
    </div>
  );
}
