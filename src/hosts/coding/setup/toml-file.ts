import { isDeepStrictEqual } from "node:util";
import { parse, stringify, type TomlError } from "smol-toml";
import { SettingsFile } from "./settings-file.ts";

type Table = Record<string, unknown>;

/** Codex's file. Libraries that write TOML lose comments, so only the lines of one table are replaced. */
export class TomlFile extends SettingsFile {
  get(group: string, name: string): Table | undefined {
    return (this.#parse()[group] as Record<string, Table> | undefined)?.[name];
  }

  /** Without `table` it is removed. */
  set(group: string, name: string, table: Table | undefined): void {
    const othersIn = ({ [group]: members, ...rest }: Table) => [rest, { ...(members as Table), [name]: undefined }];
    const before = othersIn(this.#parse());
    const lineEnd = this.text.includes("\r\n") ? "\r\n" : "\n";
    const rest = withoutTable(this.text, `[${group}.${name}`);
    const gap = rest === "" ? "" : lineEnd.repeat(rest.endsWith("\n") ? 1 : 2);
    this.text = table ? rest + gap + stringify({ [group]: { [name]: table } }).replaceAll("\n", lineEnd) : rest;

    const fault = `write each of ${group} as a table of its own, such as [${group}.${name}]`;
    const after = this.#parse(fault);
    if (!isDeepStrictEqual(othersIn(after), before) || (!table && this.get(group, name))) throw this.damaged(fault);
  }

  #parse(fault?: string): Table {
    try {
      return parse(this.text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      throw this.damaged(fault ?? `line ${(error as TomlError).line} is not TOML`);
    }
  }
}

/** Also without its subtables and the blank line before it. Comments at its end belong to what follows. */
function withoutTable(text: string, opening: string): string {
  const kept: string[] = [];
  let trailing: string[] = [];
  let isInside = false;
  for (const line of text.split(/(?<=\n)/)) {
    const bare = line.replace(/[\s"']/g, "");
    if (bare === "" || bare.startsWith("#")) {
      trailing.push(line);
      continue;
    }
    const opens = bare.startsWith(`${opening}]`) || bare.startsWith(`${opening}.`);
    if (opens && trailing.at(-1)?.trim() === "") trailing.pop();
    if (bare.startsWith("[")) isInside = opens;
    if (opens || !isInside) kept.push(...trailing);
    if (!isInside) kept.push(line);
    trailing = [];
  }
  return [...kept, ...trailing].join("");
}
