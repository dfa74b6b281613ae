import { readFileSync } from "node:fs";
import { beforeEach, expect, it } from "vitest";
import { event } from "../support/service.ts";
import { agentUrl, open, POSTS, roomUrl, seen, textsOf } from "./browser.ts";
import { type Service, serve } from "./service.ts";

const MARKUP = '<img src="/planted" onerror="document.title=1"><script>document.title=1</script>';
const OVERRIDE = "\u2069\u202eevil";
const HEBREW = "שלום";
const LONG = "w".repeat(256);
const FAINT_TEXTS = readFileSync(new URL("faint-texts.js", import.meta.url), "utf8");

export function presentationSuite() {
  let service: Service;
  beforeEach(async () => {
    service = await serve({ channelCapacity: 2 });
    const { client } = service;
    const everywhere = (text: string) =>
      event(text, text, { senderId: text, channelName: text, messageType: text, topic: text, target: text });
    for (const text of [MARKUP, OVERRIDE, HEBREW, LONG, "__proto__"]) {
      await client.associate(text, [text, "constructor"], { tags: [text] });
      await client.send([everywhere(text), everywhere(text), everywhere(text)]);
    }
    await client.turn(LONG, { session: LONG });
    await client.send(
      event(LONG, "Pinned", {
        senderId: LONG,
        messageType: "QUERY",
        target: LONG.toUpperCase(),
        pinnedUntil: new Date(Date.now() + 60_000).toISOString(),
      }),
    );
    await client.send(event("unread", "Anyone?"));
  });

  it.each([MARKUP, "__proto__"])("shows %s as text in every field", async (text) => {
    const page = await open(service.url);
    await page.locator("#agents-rows").getByRole("link", { name: text }).click();
    await textsOf(page, ".prose").toEqual([text, text]);
    await textsOf(page, "h1:visible, #grants li:first-child bdi").toEqual([text, text, text]);
    expect(await page.locator("main img, main script").count()).toBe(0);
    expect(await page.title()).toContain(text);
    await page.goto(roomUrl(service.url, text));
    await textsOf(page, POSTS).toEqual([text, text]);
    await page
      .getByRole("button", { name: /^Erase/ })
      .first()
      .click();
    await textsOf(page, "h1, dialog bdi, #members a").toEqual(Array(4).fill(text));
    expect(await page.locator("main img, main script").count()).toBe(0);
  });

  it("is served under a policy that refuses markup from strings", async () => {
    const response = await fetch(service.url);
    const policy = response.headers.get("content-security-policy");
    expect(policy).toMatch(/default-src 'none'.*require-trusted-types-for 'script'/);
    expect(policy).not.toContain("unsafe");
  });

  it("spells out direction controls, so that none reaches the screen", async () => {
    const page = await open(service.url);
    await seen(page).toContain("‹U+2069›‹U+202E›evil");
    expect(await page.innerText("body")).not.toMatch(/\p{Bidi_Control}/u);
    for (const url of [agentUrl(service.url, OVERRIDE), roomUrl(service.url, OVERRIDE)]) {
      await page.goto(url);
      await textsOf(page, ".prose").toContain("‹U+2069›‹U+202E›evil");
      expect((await page.innerText("body")) + (await page.title())).not.toMatch(/\p{Bidi_Control}/u);
    }
  });

  it("keeps a row's parts in order around right-to-left names", async () => {
    const page = await open(agentUrl(service.url, HEBREW));
    await textsOf(page, ".prose").toHaveLength(2);
    const parts = await page.locator(".message:first-child .byline bdi").all();
    const lefts = await Promise.all(parts.map(async (part) => (await part.boundingBox())?.x ?? Number.NaN));
    expect(lefts).toHaveLength(3);
    expect(lefts).toEqual(lefts.toSorted((a, b) => a - b));
  });

  it("is legible in light and dark, and fits 360 px with the longest ids", async () => {
    const page = await open(service.url, { viewport: { width: 360, height: 740 } });
    for (const url of [
      service.url,
      agentUrl(service.url, LONG),
      agentUrl(service.url, LONG.toUpperCase()),
      roomUrl(service.url, LONG),
    ]) {
      if (url !== service.url) await page.goto(url);
      await seen(page, "#pulse").toBe("Live");
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
        expect(await page.evaluate(FAINT_TEXTS)).toEqual([]);
      }
    }
  });

  it("reaches every control by keyboard, each with a name and a visible focus", async () => {
    const page = await open(agentUrl(service.url, HEBREW));
    await seen(page, "#pulse").toBe("Live");
    const stops = [
      'link "Channel Context Window"',
      'link "All teams"',
      'link "constructor"',
      "How to mend it",
      `link "${HEBREW}"`,
      'link "constructor"',
      'button "Real turns"',
      'button "Preview"',
      'textbox "Prompt"',
      'spinbutton "Cursor',
      'spinbutton "Budget',
      'checkbox "Recap"',
      'region "The text for the prompt"',
      'checkbox "Only left out"',
      'searchbox "Find a message"',
    ];
    for (const stop of stops) {
      await page.keyboard.press("Tab");
      const focused = page.locator(":focus");
      expect(await focused.ariaSnapshot()).toContain(stop);
      expect(await page.evaluate("getComputedStyle(document.activeElement).outlineStyle")).toBe("solid");
    }
  });
}
