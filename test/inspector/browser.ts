import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { findProgram } from "../support/processes.ts";
import { describeNeeding } from "../support/programs.ts";

const PATIENCE_MS = 30_000;
/** A probe that waited as long as its poll would use up the test's time, and the failure would name no element. */
const PROBE_MS = 5000;
const OFFLINE_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
/** Chromium heeds only the last such list, so this one repeats what keeps Playwright's offline and steady. */
const FEATURES_OFF = [
  ...["AimEnabled", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"],
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "HttpsUpgrades", "LensOverlay", "MediaRouter", "PaintHolding"],
  // The browser's own toolbar is a set of web pages, which it loads for each window.
  ...["InitialWebUI", "PreloadTopChromeWebUI", "WebUIReloadButton"],
  ...["WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIOmniboxPopup"],
  ...["RenderDocument", "SpareRendererForSitePerProcess"],
];
/** Otherwise each navigation starts a process, which costs more than the test that follows. */
const ONE_RENDERER = ["--process-per-site", "--renderer-process-limit=1", "--disable-site-isolation-trials"];
/** Ends the page's reads for less than a navigation costs. A later service may get the same port, and so the same storage. */
const LEAVE = `dispatchEvent(new Event("pagehide"));
  sessionStorage.clear(); localStorage.clear(); history.replaceState(null, ""); name = ""`;

export interface Visit extends BrowserContextOptions {
  /** The test provokes refusals or outages, for which Chromium itself writes to the console. */
  mayFailToLoad?: boolean;
  /** Runs in each document before the page's own. */
  script?: string;
  /** For what cannot be undone, such as a false clock. */
  prepare?: (page: Page) => Promise<unknown>;
}

let browser: Browser;
/** A new page costs more than most tests, so only those that set theirs up get one. */
let sharedPage: Page;

/** A suite in Chromium. Each of its tests fails on a script error, a CSP violation or a request to another origin. */
export function describeInChromium(name: string, suite: () => void): void {
  describeNeeding(findProgram("chromium", "chromium-browser", "google-chrome"), "Chromium", name, (executablePath) => {
    beforeAll(async () => {
      browser = await chromium.launch({
        executablePath,
        args: [...OFFLINE_FLAGS, ...ONE_RENDERER, `--disable-features=${FEATURES_OFF.join()}`],
        ignoreDefaultArgs: ["--disable-back-forward-cache"],
      });
      sharedPage = await browser.newPage();
    });
    afterAll(() => browser?.close());
    suite();
  });
}

export async function open(url: string, { mayFailToLoad, script, prepare, ...options }: Visit = {}): Promise<Page> {
  const isShared = !prepare && Object.keys(options).length === 0;
  const page = isShared ? sharedPage : await browser.newPage(options);
  page.setDefaultTimeout(PATIENCE_MS);
  const faults: string[] = [];
  const { origin } = new URL(url);
  // The last test's document is still there, and may be fetching its icon from a service that has gone.
  const note = (fault: string) => new URL(page.url()).origin === origin && faults.push(fault);
  page.on("pageerror", (error) => note(error.message));
  page.on("console", (message) => {
    const isExcused = mayFailToLoad && message.text().startsWith("Failed to load resource");
    if (["error", "warning"].includes(message.type()) && !isExcused) note(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== origin) note(`outside request: ${request.url()}`);
  });
  const added = script === undefined ? undefined : await page.addInitScript(script);
  onTestFinished(async () => {
    await added?.dispose();
    await (isShared ? page.evaluate(LEAVE) : page.close());
    for (const name of ["pageerror", "console", "request"]) page.removeAllListeners(name);
    expect(faults).toEqual([]);
  });
  await prepare?.(page);
  await page.goto(url);
  return page;
}

export function agentUrl(serviceUrl: string, agentId: string): string {
  return `${serviceUrl}/?${new URLSearchParams({ agent: agentId })}`;
}

export function eventually<T>(probe: () => Promise<T>) {
  return expect.poll(probe, { timeout: PATIENCE_MS, interval: 40 });
}

/** The text that the operator sees in this element, once it settles. */
export function seen(page: Page, selector = "body") {
  return eventually(() => page.locator(selector).innerText({ timeout: PROBE_MS }));
}

export function textsOf(page: Page, selector: string) {
  return eventually(() => page.locator(selector).allInnerTexts());
}

/** Makes the page read again now, as when the operator returns to its tab, which spares a test the pause. */
export function returnToTab(page: Page): Promise<void> {
  return page.evaluate('void document.dispatchEvent(new Event("visibilitychange"))');
}

export async function enterToken(page: Page, token: string): Promise<void> {
  await page.getByLabel("Token", { exact: true }).fill(token);
  await page.keyboard.press("Enter");
}

/** The timeline's row for this number. */
export const rowOf = (windowSeq: number) => `.message[data-seq="${windowSeq}"]`;
export const CONTENTS = ".message > .prose";
export const MARKS = ".byline .badge";

export const briefingOn = (page: Page) => eventually(() => page.textContent("#briefing-text"));
export const find = (page: Page, search: string) => page.getByLabel("Find a message").fill(search);

export function roomUrl(serviceUrl: string, channelId: string): string {
  return `${serviceUrl}/?${new URLSearchParams({ channel: channelId })}`;
}

/** The room's row for this number. */
export const postOf = (windowSeq: number) => `.post[data-seq="${windowSeq}"]`;
export const POSTS = ".post .prose";
