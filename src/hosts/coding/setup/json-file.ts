import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  getNodePath,
  getNodeValue,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parseTree,
} from "jsonc-parser";
import { SettingsFile } from "./settings-file.ts";

const EMPTY = /^[[{]\s*[\]}]$/;

/** A host's JSON file, edited in place so that the user's settings, comments and layout stay. */
export class JsonFile extends SettingsFile {
  readonly #allowsComments: boolean;

  constructor(path: string, allowsComments = false) {
    super(path);
    this.#allowsComments = allowsComments;
    if (this.text.trim() === "") this.text = "{}\n";
  }

  protected override get isEmpty(): boolean {
    return EMPTY.test(this.text.trim());
  }

  /** The object or list at `path`, or `empty` if there is none. Anything else there is damage. */
  get<Value extends object>(path: string[], empty: Value): Value {
    const node = this.#nodeAt(path);
    if (!node) return empty;
    this.#expect(node, Array.isArray(empty) ? "array" : "object");
    return structuredClone(getNodeValue(node));
  }

  /** The index -1 appends. */
  set(path: JSONPath, value: object): void {
    const indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
    this.text = applyEdits(this.text, modify(this.text, path, value, { formattingOptions }));
  }

  /** The library's own removal takes the comments nearby with it, and breaks a list that is written on one line. */
  remove(path: JSONPath): void {
    const value = findNodeAtLocation(this.#parse(), path) as Node;
    const entry = value.parent?.type === "property" ? value.parent : value;
    const siblings = entry.parent?.children ?? [];
    const [start, end] = [entry.offset, entry.offset + entry.length];
    const endsLine = /^,?\r?\n/.test(this.text.slice(end));
    const offset = endsLine ? this.text.slice(0, start).trimEnd().length : start;
    const cuts = [{ offset, length: end - offset, content: "" }];
    const beforeComma = entry === siblings.at(-1) ? siblings.at(-2) : entry;
    if (beforeComma) cuts.push({ offset: this.#tokenAfter(beforeComma), length: 1, content: "" });
    this.text = applyEdits(this.text, cuts);
  }

  removeIfEmpty(path: string[]): void {
    const node = this.#nodeAt(path);
    if (node && EMPTY.test(this.text.slice(node.offset, node.offset + node.length))) this.remove(path);
  }

  #nodeAt(path: string[]): Node | undefined {
    let node = this.#parse();
    for (const key of path) {
      this.#expect(node, "object");
      const [property, twin] = node.children?.filter(({ children }) => children?.[0]?.value === key) ?? [];
      // The host would read the second, and we would edit the first.
      if (twin) throw this.damaged(`${key} is there twice`);
      if (!property?.children?.[1]) return undefined;
      node = property.children[1];
    }
    return node;
  }

  #tokenAfter({ offset, length }: Node): number {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return scanner.getTokenOffset();
  }

  #expect(node: Node, type: "array" | "object"): void {
    if (node.type !== type) throw this.damaged(`${getNodePath(node).join(".") || "it"} is not an ${type}`);
  }

  #parse(): Node {
    const errors: ParseError[] = [];
    const tree = parseTree(this.text, errors, { disallowComments: !this.#allowsComments });
    if (tree && errors.length === 0) return tree;
    const line = this.text.slice(0, errors[0]?.offset).split("\n").length;
    throw this.damaged(`line ${line} is not JSON${this.#allowsComments ? "" : ", which has no comments"}`);
  }
}
