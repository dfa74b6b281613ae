// The README's story in a busy household: a warning, 400 messages and a week later a prompt that shares no word with it.
import type { ChildProcess } from "node:child_process";
import { expect } from "vitest";
import type { ChannelClient } from "../../src/client/index.ts";
import { end, until } from "../support/processes.ts";
import { event } from "../support/service.ts";
import { modelOnceLoaded } from "./support.ts";

const WARNING = "The budget is spent. No orders until January.";
const PROMPT = "Buy milk and eggs";

const ROUTINE: [sender: string, sentence: string, things: string][] = [
  ["cleaner", "Vacuumed the *.", "hall, stairs, study, landing, guest room, cellar, attic, lounge"],
  ["garden", "Watered the * this morning.", "roses, lawn, tomatoes, hedge, ferns, herbs, apple tree, tulips"],
  ["kitchen", "Dinner was *, and the dishes are done.", "soup, risotto, curry, an omelette, pasta, stew, salad, fish"],
  ["mail", "Filed a letter from the *.", "school, council, bank, insurer, library, dentist, club, landlord"],
  ["media", "Recorded a programme about *.", "whales, Rome, volcanoes, jazz, trains, chess, Mars, bees"],
  ["climate", "Aired the * for ten minutes.", "bathroom, nursery, pantry, garage, bedroom, office, loft, laundry"],
  ["calendar", "Reminded Ida of her * lesson.", "piano, swimming, French, riding, drawing, judo, maths, ballet"],
  ["door", "The * rang and has left again.", "postman, neighbour, courier, plumber, sweep, nanny, tutor, roofer"],
  ["backup", "Copied the * to the second disk.", "photos, videos, scans, notes, recipes, songs, contacts, maps"],
  ["finance", "Checked the * statement; it adds up.", "gas, water, phone, card, savings, power, pension, rent"],
];

const MESSAGES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"].flatMap((day) =>
  [0, 1, 2, 3, 4, 5, 6, 7].flatMap((round) =>
    ROUTINE.map(([senderId, sentence, things]) =>
      event("household", `${day}: ${sentence.replace("*", things.split(", ")[round])}`, { senderId }),
    ),
  ),
);

const A_WEEK_AGO = "const { now } = Date; Date.now = () => now() - 7 * 24 * 3600 * 1000;";

type Start = (env: Record<string, string>) => Promise<{ child: ChildProcess; client: ChannelClient }>;

/** Starts the service twice on the same data. The warning must reach the agent's old session and a new one. */
export async function expectWarningAfterAWeek(start: Start): Promise<void> {
  const earlier = await start({ NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(A_WEEK_AGO)}` });
  await earlier.client.associate("grocery", ["household"]);
  await earlier.client.send([event("household", WARNING, { senderId: "finance" }), ...MESSAGES.slice(0, -40)]);
  await earlier.client.confirm("grocery", (await earlier.client.turn("grocery", { session: "old" })).turnId);
  await readEverything(earlier.client);
  await end(earlier.child, "SIGTERM");
  expect(earlier.child.exitCode).toBe(0);

  const { client } = await start({});
  await modelOnceLoaded(client);
  expect(await client.diagnostics()).toMatchObject({ unembedded: 0 });
  await client.send(MESSAGES.slice(-40));
  await readEverything(client);
  for (const session of ["old", "new"]) {
    const briefing = async () => (await client.turn("grocery", { session, prompt: PROMPT })).text;
    // A busy machine may not read the prompt in time. A turn that is not confirmed can be taken again.
    await expect.poll(briefing, { timeout: 30_000, interval: 500 }).toContain(`> ${WARNING}`);
  }
}

async function readEverything(client: ChannelClient): Promise<void> {
  expect(await modelOnceLoaded(client)).toMatchObject({ state: "ready" });
  await until("the vectors", async () => (await client.diagnostics()).unembedded === 0, 120_000);
}
