import { setImmediate } from "node:timers/promises";
import { LIMITS } from "../protocol/limits.ts";
import { Refusal } from "../protocol/problem.ts";
import type { Rules } from "./options.ts";
import type { Commit, TenantRecords } from "./records.ts";
import type { ParsedMessages } from "./state/parsed-messages.ts";
import { TenantState } from "./state/state.ts";
import { recordOf } from "./state/table.ts";
import { type News, topicsOf } from "./topics.ts";
import { adopt, expire, noteUsage, setTime } from "./upkeep.ts";

type Work<Result = unknown> = (state: TenantState) => Result;

interface Effect {
  /** It takes away more than it adds, so a full store takes it. */
  frees?: boolean;
  erases?: boolean;
  /** About how much it adds. */
  bytes?: number;
  /** It is no sign that anyone uses the tenant. */
  isBackground?: boolean;
}

interface Job extends Effect {
  work: Work;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const ADOPTION = "adoption";
/** After a long stop or a lowered bound, a whole window may be overdue. It goes in steps, between which others are served. */
const LOSSES_PER_ROUND = 2000;
/** A replica lets go of a tenant that nobody has used for this long, and looks in on it that often to expire its messages. */
const IDLE = { unloadMs: 10 * 60_000, visitMs: 3_600_000 };

/**
 * Runs the operations on one tenant in rounds. A round makes all waiting writes in memory and commits them together. If the
 * store does not take them they are undone, and made again on what another replica wrote. Only then are reads answered, so
 * each sees every earlier write, and none sees what a crash would take back.
 */
export class Rounds {
  /** Why the store refused the last write, until it takes another. */
  refusal: string | undefined;
  readonly #records: TenantRecords;
  readonly #isShared: boolean;
  readonly #rules: Rules;
  readonly #parsed: ParsedMessages;
  readonly #announce: (news: News) => void;
  /** Writes that each round makes again, until one commits them. */
  readonly #chores = new Map<string, Work>();
  #reads: Job[] = [];
  #writes: Job[] = [];
  #state: TenantState | undefined;
  #running: Promise<void> | undefined;
  #hasFailed = false;
  #isClosed = false;
  #usedAt = -Infinity;
  /** At random at first, so that idle tenants are not all loaded at once. */
  #sweptAt = performance.now() - Math.random() * IDLE.visitMs;

  constructor(
    records: TenantRecords,
    isShared: boolean,
    rules: Rules,
    parsed: ParsedMessages,
    announce: (news: News) => void,
  ) {
    this.#records = records;
    this.#isShared = isShared;
    this.#rules = rules;
    this.#parsed = parsed;
    this.#announce = announce;
  }

  get isLoaded(): boolean {
    return this.#state !== undefined;
  }

  get isReady(): boolean {
    return this.isLoaded && !this.#hasFailed;
  }

  /** `work` must change nothing, and keep no table or index for later. */
  read<Result>(work: Work<Result>, effect?: Effect): Promise<Result> {
    return this.#enqueue(this.#reads, work, effect);
  }

  /** `work` may be run several times. If it throws, what it changed is taken back. */
  write<Result>(work: Work<Result>, effect?: Effect): Promise<Result> {
    return this.#enqueue(this.#writes, work, effect);
  }

  /** A write that frees room and must not be refused: it holds in this process until the store takes it. */
  writeEventually(name: string, work: Work<void>): Promise<void> {
    return this.write(work, { frees: true }).catch(() => void this.#chores.set(name, work));
  }

  /** Reads the store and writes nothing. For a start that must fail whole if any tenant is damaged. */
  async load(): Promise<TenantState> {
    while (!this.#state) {
      const state = new TenantState(this.#rules, this.#parsed);
      const head = await this.#records.load((changes) => {
        this.#assertOpen();
        state.apply(changes);
        state.journal.clear();
      });
      if (!head) continue;
      state.head = head;
      const loadedAt = this.#rules.clock();
      this.#chores.set(ADOPTION, () => adopt(state, this.#isShared, loadedAt));
      this.#state = state;
      this.#announce("all");
    }
    return this.#state;
  }

  /** Runs a round that nobody waits for. Those who do wait learn of an outage from their own. */
  catchUp(): void {
    if (this.#reads.length === 0) this.read(() => {}, { isBackground: true }).catch(() => {});
  }

  sweep(): void {
    const now = performance.now();
    if (this.#running) return;
    if (this.isLoaded && this.#isShared && now - this.#usedAt > IDLE.unloadMs) {
      this.#drop();
    } else if (this.isLoaded || now - this.#sweptAt > IDLE.visitMs) {
      this.#sweptAt = now;
      this.catchUp();
    }
  }

  /** Finishes what is waiting, and takes nothing more. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#running;
  }

  #assertOpen(): void {
    if (this.#isClosed) throw new Refusal("store_unavailable", "the service is stopping");
  }

  #drop(): void {
    this.#state?.release();
    this.#state = undefined;
    this.#chores.delete(ADOPTION);
  }

  #enqueue<Result>(line: Job[], work: Work<Result>, effect?: Effect): Promise<Result> {
    if (!effect?.isBackground) this.#usedAt = performance.now();
    return new Promise((resolve, reject) => {
      this.#assertOpen();
      line.push({ ...effect, work, resolve, reject });
      this.#running ??= this.#run();
    });
  }

  async #run(): Promise<void> {
    do {
      // Lets the requests of one turn of the event loop share a commit.
      await setImmediate();
      const [reads, writes] = [this.#reads.splice(0), this.#takeWrites()];
      try {
        await this.#round(await this.load(), reads, writes);
        this.#hasFailed = false;
      } catch (error) {
        this.#state?.journal.undo();
        // Those who came meanwhile would only wait as long again for the same answer.
        for (const job of [reads, writes, this.#reads.splice(0), this.#writes.splice(0)].flat()) job.reject(error);
        if (!this.#hasFailed) this.#announce("all");
        this.#hasFailed = true;
      }
    } while (this.#reads.length + this.#writes.length > 0);
    this.#running = undefined;
  }

  /** No more than one large request brings, so that a commit stays quick. */
  #takeWrites(): Job[] {
    let room = LIMITS.bodyBytes;
    const fitting = this.#writes.findIndex(({ bytes = 0 }) => {
      room -= bytes;
      return room < 0;
    });
    return this.#writes.splice(0, fitting < 0 ? Infinity : Math.max(fitting, 1));
  }

  async #round(state: TenantState, reads: Job[], writes: Job[]): Promise<void> {
    const chores = new Map(this.#chores);
    const isUpToDate = this.#prepare(state, LOSSES_PER_ROUND);
    const made = isUpToDate ? writes : [];
    const answers = made.map((job) => attempt(job, state));
    const commit = await this.#commit(state, made);
    const isCommitted = commit.outcome === "committed";
    if (commit.outcome === "refused") this.#refuse(writes, commit.cause);
    else if (isCommitted && isUpToDate) {
      for (const [name, work] of chores) if (this.#chores.get(name) === work) this.#chores.delete(name);
      for (const answer of answers) answer();
    } else this.#writes = writes.concat(this.#writes);

    if (commit.outcome === "reload") this.#drop();
    if (commit.outcome === "reload" || (!isUpToDate && commit.outcome !== "refused")) {
      this.#reads = reads.concat(this.#reads);
      return;
    }
    // Reads must not see what is overdue, whether or not the store has taken its removal.
    this.#prepare(state, Infinity);
    for (const job of reads) attempt(job, state)();
    state.journal.undo();
  }

  /** Does the chores and removes what is overdue. Gives false if that was more than `mostLosses`, and is unfinished. */
  #prepare(state: TenantState, mostLosses: number): boolean {
    Object.assign(state, { losses: [], mostLosses });
    setTime(state);
    for (const chore of this.#chores.values()) chore(state);
    expire(state);
    const isFinished = state.mayLoseMore;
    state.mostLosses = Infinity;
    return isFinished;
  }

  /** Offers the journal to the store, and leaves the state as the store has it. */
  async #commit(state: TenantState, writes: Job[]): Promise<Commit> {
    const { journal } = state;
    if (this.#isShared && journal.length > 0) noteUsage(state);
    const changes = journal.netChanges();
    const frees = writes.every((job) => job.frees);
    const erases = writes.some((job) => job.erases);
    const commit = await this.#records.commit(state.head, { changes: changes.map(recordOf), frees, erases });
    if (commit.outcome === "committed") {
      if (changes.length > 0) this.refusal = undefined;
      for (const cause of state.losses) this.#rules.onLoss?.(cause);
    } else {
      journal.undo();
      if (commit.outcome !== "behind") return commit;
      state.apply(commit.missed);
      // The store holds other replicas back for a loser, so one must return even if it lost only its upkeep.
      if (changes.length > 0) this.catchUp();
    }
    const topics = topicsOf(state, commit.outcome === "behind" ? journal.netChanges() : changes);
    journal.clear();
    state.head = commit.head;
    if (topics.size > 0) this.#announce(topics);
    return commit;
  }

  /** Writes that free room get a round of their own, if they shared this one with others. */
  #refuse(writes: Job[], cause: string): void {
    this.refusal = `the last write was refused: ${cause}`;
    const isMixed = writes.some(({ frees }) => !frees);
    const refusal = new Refusal("store_unavailable", `${cause}; nothing changed`);
    for (const job of writes) if (!(isMixed && job.frees)) job.reject(refusal);
    if (isMixed) this.#writes = writes.filter(({ frees }) => frees).concat(this.#writes);
  }
}

/** Does the work, and gives the function that tells its caller. */
function attempt({ work, resolve, reject }: Job, state: TenantState): () => void {
  const length = state.journal.length;
  try {
    const result = work(state);
    return () => resolve(result);
  } catch (error) {
    state.journal.undo(length);
    return () => reject(error);
  }
}
