import type { WindowMessage } from "../../protocol/types.ts";
import { folded } from "./spelling.ts";

const NUMBER = /^#(\d{1,15})$/;

/** An operator's search. Unlike an agent's, it is literal: a message matches if it holds every word. */
export class MessageSearch {
  /** The number, if the search is nothing else. */
  readonly sought: number | null;
  readonly #words: string[];

  constructor(search = "") {
    this.#words = [...new Set(folded(search).match(/\S+/g))];
    const digits = NUMBER.exec(this.#words.join(" "))?.[1];
    this.sought = digits === undefined ? null : Number(digits);
  }

  get isEmpty(): boolean {
    return this.#words.length === 0;
  }

  readonly matches = (message: WindowMessage): boolean => {
    if (this.isEmpty) return true;
    const { windowSeq, content, senderId, messageType, channelName, channelId, target, topic, correlationId } = message;
    const text = folded(
      [`#${windowSeq}`, content, senderId, messageType, channelName, channelId, target, topic, correlationId].join(
        "\n",
      ),
    );
    return this.#words.every((word) =>
      NUMBER.test(word) ? new RegExp(`${word}(?!\\d)`).test(text) : text.includes(word),
    );
  };
}
