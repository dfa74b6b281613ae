import { describe } from "vitest";
import { accessSuite } from "./access-suite.ts";
import { agentPageSuite } from "./agent-suite.ts";
import { describeInChromium } from "./browser.ts";
import { causesSuite } from "./causes-suite.ts";
import { outagesSuite } from "./outages-suite.ts";
import { overviewSuite } from "./overview-suite.ts";
import { presentationSuite } from "./presentation-suite.ts";
import { roomSuite } from "./room-suite.ts";
import { pastTurnsSuite } from "./turns-suite.ts";
import { writingSuite } from "./writing-suite.ts";

// One file, so that the suites share one browser.
describeInChromium("the inspector", () => {
  describe("access", accessSuite);
  describe("agent", agentPageSuite);
  describe("causes", causesSuite);
  describe("outages", outagesSuite);
  describe("overview", overviewSuite);
  describe("past turns", pastTurnsSuite);
  describe("presentation", presentationSuite);
  describe("room", roomSuite);
  describe("writing", writingSuite);
});
