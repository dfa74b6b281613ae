// Generated traffic of a software team's agents, with one situation planted at a random depth.
import type { Random } from "../../random.ts";
import type { RecallCase, Sent } from "./case.ts";

const AREAS = ["billing", "search", "accounts", "shipping", "catalog", "reports", "gateway", "mailer"];
const PARTS = ["Client", "Router", "Cache", "Queue", "Schema", "Worker", "Parser", "Policy"];
const SENDERS = ["builder", "builder", "builder", "tester", "tester", "reviewer", "deployer", "scanner"];

function fileOf(random: Random): string {
  return `src/${random.pick(AREAS)}/${random.pick(AREAS)}${random.pick(PARTS)}.ts`;
}

function routine(random: Random, count: number): Sent[] {
  const reports = [
    () =>
      `Compiled ${fileOf(random)} in ${random.below(900)} ms with ${random.below(4)} warnings about unused imports.`,
    () => `Ran ${random.below(400)} tests of ${random.pick(AREAS)}; all passed, and coverage is ${random.below(100)}%.`,
    () => `Reviewed ${fileOf(random)}: ${random.below(9)} small remarks on naming, nothing that blocks the merge.`,
    () => `Build ${random.below(9000)} of the ${random.pick(AREAS)} service is on staging, and its health checks pass.`,
    () => `Checked ${random.below(300)} dependencies of ${random.pick(AREAS)} against the advisories; no change.`,
  ];
  return Array.from({ length: count }, () => ({
    channelId: random.pick(["release/work", "release/work", "release/ci"]),
    senderId: random.pick(SENDERS),
    content: random.pick(reports)(),
    correlationId: random.below(3) === 0 ? `job-${random.below(count / 4)}` : null,
  }));
}

type Situation = (random: Random) => { prompt: string; needed: Partial<Sent>[] };

const anyTask = (random: Random) => `Prepare the next release of ${random.pick(AREAS)}.`;

export const SITUATIONS: Record<string, Situation> = {
  "A warning on a quiet channel": (random) => ({
    prompt: anyTask(random),
    needed: [{ channelId: "release/observe", content: "The cloud account has reached its spending cap." }],
  }),
  "An open request": (random) => ({
    prompt: anyTask(random),
    needed: [{ messageType: "COMMAND", target: "me", correlationId: "r", content: "Rotate the signing key." }],
  }),
  "A failure amid routine reports": (random) => ({
    prompt: anyTask(random),
    needed: [{ messageType: "FAILURE", content: "The nightly backup stopped halfway: the disk is full." }],
  }),
  "An answer with its question": (random) => ({
    prompt: anyTask(random),
    needed: [
      { senderId: "me", messageType: "QUERY", correlationId: "q", content: "May the old endpoint go?" },
      { messageType: "RESPONSE", correlationId: "q", content: "Not before March." },
    ],
  }),
  "A file that the prompt names": (random) => {
    const file = fileOf(random);
    return {
      prompt: `Review ${file.split("/").at(-1)} before the merge.`,
      needed: [{ content: `A password is written out in ${file}, near line ${random.below(200)}.` }],
    };
  },
  "A subject in other word forms": (random) => ({
    prompt: `Is it safe to migrate the ${random.pick(AREAS)} table now?`,
    needed: [{ content: "Migrations lock their tables for minutes, so none should run in office hours." }],
  }),
};

export function agentCase(random: Random, situation: Situation, count: number): RecallCase {
  const { prompt, needed: drafts } = situation(random);
  const needed = drafts.map((draft) => ({
    channelId: "release/work",
    senderId: random.pick(SENDERS),
    content: "",
    ...draft,
  }));
  const messages = routine(random, count - needed.length);
  let place = 0;
  for (const message of needed) {
    place += random.below(messages.length - place);
    messages.splice(place++, 0, message);
  }
  return { messages, prompt, needed };
}
