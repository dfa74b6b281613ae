import { hash } from "node:crypto";

/** Stands for ids where they are stored, which takes little room and leaves no name of a deleted channel behind. */
export function digest(...ids: string[]): string {
  return hash("sha256", JSON.stringify(ids)).slice(0, 16);
}
