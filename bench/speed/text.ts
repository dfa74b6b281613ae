// Generated text as agents write it: with quotes, line breaks, accents, paths and numbers, and a long tail of rare words.
import { Random } from "../random.ts";

const words = (text: string) => text.split(" ");
const THINGS = words(
  "budget invoice order delivery refund contract schedule release backup migration report ticket supplier warehouse café façade résumé",
);
const STATES = words("approved blocked delayed cancelled ready overdue verified rejected paused incomplete");
const PEOPLE = words("Zoë José Müller Søren François Dvořák Åsa Nguyễn Maria Tom");
const SYLLABLES = words("ka lo mi ten ra vel dor ish pa qui stra no bel tu fen gar os wy zen cor");

const SENTENCES: ((slots: ReturnType<typeof slotsFrom>) => string)[] = [
  (s) => `The ${s.thing} for ${s.name} is ${s.state}, and ${s.person} was told on day ${s.number}.`,
  (s) => `${s.person} wrote: "Keep the ${s.thing} ${s.state} until ${s.name} has answered."`,
  (s) => `Checked src/${s.name}/${s.thing}.ts; ${s.number} tests pass, but "${s.name}" is still ${s.state}.`,
  (s) => `Next steps:\n- ask ${s.person} about the ${s.thing}\n- move ${s.number} € to ${s.name}`,
  (s) => `It isn’t clear why the ${s.thing} of ${s.name} was ${s.state} — see line ${s.number} of C:\\logs\\${s.name}.`,
  (s) => `Result: {"${s.thing}": "${s.state}", "owner": "${s.name}", "count": ${s.number}}`,
];

function slotsFrom(random: Random) {
  return {
    thing: random.pick(THINGS),
    state: random.pick(STATES),
    person: random.pick(PEOPLE),
    name: Array.from({ length: 2 + random.below(2) }, () => random.pick(SYLLABLES)).join(""),
    number: random.below(1000),
  };
}

const random = new Random(1);
export const sentence = () => random.pick(SENTENCES)(slotsFrom(random));

/** One to six sentences, a line each: about 250 characters on average. */
export const messageText = () => Array.from({ length: 1 + random.below(6) }, sentence).join("\n");

export const promptText = () => `${sentence()} What should we do about the ${random.pick(THINGS)}?`;
