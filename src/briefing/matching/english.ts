/** Words that say nothing about a subject. In other languages, their frequency in the window discounts them. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after again all also am an and any are aren as at be because been before being both but by can could couldn
  d did didn do does doesn doing don done each for from get gets getting got had has hasn have haven having he her here
  hers him his how i if in into is isn it its just kind ll m many may me might more most much must my no nor not now of
  on once only or other our ours out over own please re s same she should so some such t than that the their theirs them
  then there these they this those through to too until up us ve very was wasn we were weren what when where which while
  who whom whose why will with would wouldn you your yours`.split(/\s+/),
);

/** Each irregular form with the word that it is a form of, which no stemmer finds. */
export const IRREGULAR_FORMS: ReadonlyMap<string, string> = new Map(
  `become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
  child children, choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten,
  fall fell fallen, feel felt, fight fought, find found, fly flew flown, forget forgot forgotten, freeze froze frozen,
  give gave given, go went gone goes, grow grew grown, hear heard, hide hid hidden, hold held, keep kept,
  know knew known, lead led, lose lost, make made, man men, meet met, pay paid, person people, ride rode ridden,
  run ran, say said, see saw seen, sell sold, send sent, shoot shot, sing sang sung, sit sat, sleep slept,
  speak spoke spoken, spend spent, steal stole stolen, swim swam, take took taken, teach taught, tell told,
  think thought, throw threw thrown, wake woke woken, wear wore worn, win won, woman women, write wrote written`
    .split(/,\s+/)
    .flatMap((entry) => {
      const [word = "", ...forms] = entry.split(" ");
      return forms.map((form) => [form, word] as const);
    }),
);

/** With these a prompt agrees to what went before, and names no subject of its own. */
export const ASSENT = `yes yeah yep ok okay sure fine good great right sounds go ahead proceed continue carry let thanks
  thank cheers`;

const anyOf = (phrases: string) =>
  new RegExp(`\\b(?:${phrases.split(/,\s+/).join("|").replaceAll("'", "['’]")})\\b`, "i");

/** The marks of a rule, a warning, a decision or a deadline. */
export const LASTING_CUE = anyOf(`never, always, must, mustn't, until, do not, don't, cannot, can't, may not, no longer,
  no more, from now on, from here on, going forward, for good, permanently, only, banned, forbidden, prohibited,
  not allowed, off limits, on hold, frozen, blocked, suspended, revoked, deprecated, decided, agreed, decision, rule, policy,
  required?, requires, warning, deadline, expire[sd]?, due, cancell?ed, avoid, stop, instead, allergic, allergy, spent,
  exhausted, used up, limit, budget`);

/** The marks of a message that ends or changes what an earlier one said. */
export const CHANGE_CUE =
  anyOf(`again, no longer, any ?more, after all, instead, lifted, withdrawn?, cancell?ed, revoked,
  refused, resolved, resumed?, restored, reopened, unblocked, is over, is back, are back, now, correction, update, changed,
  moved, postponed, extended, raised, scratch that, never mind, ignore, disregard, forget`);
