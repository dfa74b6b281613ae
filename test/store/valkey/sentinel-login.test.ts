import { expect, it, onTestFinished } from "vitest";
import { parseStoreAddress } from "../../../src/store/valkey/address.ts";
import { connect } from "../../../src/store/valkey/connect.ts";
import { until } from "../../support/processes.ts";
import { describeWithValkey, startValkey } from "./harness.ts";

const onlyUser = (name: string, password: string) => ["user default off", `user ${name} on >${password} ~* &* +@all`];

describeWithValkey("Sentinels", (program) => {
  it.each([
    ["the store's user", onlyUser("ccw", "shared"), { username: "ccw", password: "shared" }, ""],
    ["the store's password alone", ["requirepass shared"], { password: "shared" }, ""],
    ["a password of their own", ["requirepass a+b"], { password: "a+b" }, "?sentinelPassword=a+b"],
    [
      "the store's user with another password",
      onlyUser("ccw", "other"),
      { username: "ccw", password: "other" },
      "?sentinelPassword=other",
    ],
    [
      "a user of their own",
      onlyUser("watcher", "x&y"),
      { username: "watcher", password: "x&y" },
      "?sentinelPassword=x%26y&sentinelUsername=watcher",
    ],
  ])("that ask for %s lead to the store", async (_case, access, login, query) => {
    const primary = await startValkey(program, () => onlyUser("ccw", "shared"), {
      username: "ccw",
      password: "shared",
    });
    const watch = [
      `sentinel monitor main 127.0.0.1 ${primary.port} 1`,
      "sentinel auth-user main ccw",
      "sentinel auth-pass main shared",
    ];
    const sentinel = await startValkey(program, () => [...access, ...watch], login);
    const connection = connect(
      parseStoreAddress(`redis+sentinel://ccw:shared@127.0.0.1:${sentinel.port}/main${query}`),
    );
    onTestFinished(() => connection.disconnect());
    await until("the store", () => connection.set("reached", "yes"));
    expect(await primary.call("GET", "reached")).toBe("yes");
  });
});

it.each([
  "redis://h?sentinelUsername=u",
  "redis+sentinel://h/main?sentinelUser=u",
  "redis+sentinel://h/main?sentinelUsername=",
])("refuses %s", (url) => expect(parseStoreAddress(url)).toBeUndefined());
