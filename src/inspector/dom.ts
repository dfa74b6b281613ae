/** What is falsy is left out, so that `condition && node` can stand among children. */
export type Content = Node | string | false | null | undefined | Content[];

const TYPING_PAUSE_MS = 150;

/** Makes an element. A string among its children is always text. */
export function h(tag: string, attributes: Record<string, string>, ...children: Content[]): HTMLElement {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) append(element, child);
  return element;
}

function append(parent: Element, content: Content): void {
  if (Array.isArray(content)) for (const item of content) append(parent, item);
  else if (content) parent.append(content);
}

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const element = document.getElementById(id);
  if (!element) throw new Error(`index.html has no #${id}`);
  return element as Found;
}

/** No form is ever sent: that would put its fields in a URL. */
export function onSubmit(form: HTMLElement, act: () => void): void {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

/** Acts when the typing pauses. */
export function onTyped(fields: HTMLElement, act: () => void): void {
  let timer: number | undefined;
  fields.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(act, TYPING_PAUSE_MS);
  });
}
