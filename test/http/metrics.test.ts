import { expect, it } from "vitest";
import { startApp } from "../support/app.ts";
import { event } from "../support/service.ts";

it("counts messages, losses, reads and refusals, with no id in any label", async () => {
  let now = Date.now();
  const s = await startApp({ channelCapacity: 2, maxBytes: 4000, ttlMs: 1000, clock: () => now });
  const [agent, channel] = ["private-agent", "private-channel"];
  await s.associate(agent, [channel]);
  await s.send(event(channel, "x".repeat(5000)));
  await s.send([1, 1, 2, 3].map((messageId) => event(channel, "x", { messageId })));
  await s.send(event(channel, null, { messageType: "EVENT" }));
  await s.send("{");
  for (const query of ["since=0", "since=3", "since=4", "since=99"]) await s.read(agent, query);
  await s.call("POST", `/channel-context/${agent}/briefing`, { since: 4 });
  await s.read("private-nobody");
  await s.call("GET", "/private-path");
  expect(await s.metric("ccw_bytes_held")).toBeGreaterThan(1000);
  now += 1000;

  const { text, headers } = await s.call("GET", "/metrics");
  expect(headers["content-type"]).toContain("text/plain");
  expect(text).not.toContain("private");
  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      'ccw_messages_total{outcome="accepted"} 4',
      'ccw_messages_total{outcome="duplicate"} 1',
      'ccw_messages_total{outcome="ignored"} 1',
      'ccw_evictions_total{cause="capacity"} 1',
      'ccw_evictions_total{cause="bytes"} 1',
      "ccw_expiries_total 2",
      'ccw_reads_total{result="loss"} 1',
      'ccw_reads_total{result="messages"} 1',
      'ccw_reads_total{result="idle"} 2',
      'ccw_reads_total{result="reset"} 1',
      'ccw_reads_total{result="unassociated"} 1',
      'ccw_refusals_total{code="invalid_json"} 1',
      "ccw_bytes_held 0",
      "ccw_agents 1",
      "ccw_channels 1",
      "ccw_waiting_readers 0",
      'ccw_request_duration_seconds_count{route="GET /channel-context/:agentId"} 5',
      'ccw_request_duration_seconds_bucket{le="+Inf",route="POST /messages"} 4',
    ]),
  );
});
