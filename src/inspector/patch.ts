import { type Content, h } from "./dom.ts";

/**
 * Gives `live` this content, touching only what differs, so that focus, selection and scroll survive a refresh.
 * An element with a `data-key` keeps its node while others come and go around it. Listeners are not carried over.
 */
export function patch(live: Element, ...content: Content[]): void {
  patchChildren(live, h("div", {}, content));
}

function patchChildren(live: Node, wanted: Node): void {
  const held = childrenByKey(live);
  const fresh = childrenByKey(wanted);
  // Removing comes first, so that the nodes that stay need not move: a moved node loses its focus.
  for (const [key, node] of held) if (!fresh.has(key)) node.remove();
  let place = live.firstChild;
  for (const [key, node] of fresh) {
    const kept = held.get(key);
    if (kept) patchNode(kept, node);
    if (kept === place) place = kept.nextSibling;
    else live.insertBefore(kept ?? node, place);
  }
}

function patchNode(live: Node, wanted: Node): void {
  if (live.isEqualNode(wanted)) return;
  if (!(live instanceof Element && wanted instanceof Element)) {
    live.nodeValue = wanted.nodeValue;
    return;
  }
  // Whether a <details> is open is the operator's choice.
  for (const { name } of [...live.attributes]) {
    if (name !== "open" && !wanted.hasAttribute(name)) live.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (live.getAttribute(name) !== value) live.setAttribute(name, value);
  }
  patchChildren(live, wanted);
}

function childrenByKey(parent: Node): Map<string, ChildNode> {
  const children = new Map<string, ChildNode>();
  const repeats = new Map<string, number>();
  for (const child of parent.childNodes) {
    const kind = `${child.nodeName} ${child instanceof HTMLElement ? (child.dataset.key ?? "") : ""}`;
    const repeat = repeats.get(kind) ?? 0;
    repeats.set(kind, repeat + 1);
    children.set(`${repeat} ${kind}`, child);
  }
  return children;
}
