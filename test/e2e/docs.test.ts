import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { PROBLEM_STATUS } from "../../src/protocol/problem.ts";

const manual = readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : []));
const text = (path: string) => readFileSync(path, "utf8");
const anchorsOf = (path: string) =>
  [...text(path).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

it.each(["README.md", "CONTRIBUTING.md", ...manual])("%s has no broken link", (page) => {
  const broken = [...text(page).matchAll(/\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor = ""]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor !== "" && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

it("lists every page in the README, and every error code on the API page", () => {
  expect(manual.filter((page) => !text("README.md").includes(`(${page})`))).toEqual([]);
  expect(Object.keys(PROBLEM_STATUS).filter((code) => !text("docs/api.md").includes(`\`${code}\``))).toEqual([]);
});
