import { hash, randomBytes } from "node:crypto";

/**
 * Finds what a token stands for, in a time that says nothing about the tokens held: only salted digests are
 * compared, and without the salt a guess cannot be steered towards a digest.
 */
export class Keyring<Holder> {
  readonly #salt = randomBytes(16).toString("hex");
  readonly #holders = new Map<string, Holder>();

  get holders(): Holder[] {
    return [...this.#holders.values()];
  }

  add(token: string, holder: Holder): void {
    this.#holders.set(this.#digest(token), holder);
  }

  find(token: string): Holder | undefined {
    return this.#holders.get(this.#digest(token));
  }

  #digest(token: string): string {
    return hash("sha256", this.#salt + token, "base64");
  }
}
