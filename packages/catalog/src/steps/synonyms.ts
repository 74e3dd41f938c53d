import { append } from "@vera/core/plain"
import type { Synonyms } from "../document/conform.ts"

/** By the action or field here, what other tools call it. */
const elsewhere = {
  goto: "navigate visit open go load",
  expect: "assert check verify should waitfor waitforselector expecttext asserttext assertvisible expected",
  fill: "input enter settext setvalue clear",
  click: "dblclick doubleclick rightclick",
  select: "selectoption choose",
  press: "key keypress presskey sendkeys",
  upload: "setinputfiles attach",
  http: "request fetch api get post",
  stub: "mock route intercept",
  script: "evaluate eval execute js",
  wait: "sleep pause delay waitfortimeout",
  use: "include call run",
  reload: "refresh",
  target: "selector locator element",
  url: "path href to",
  value: "text option",
  text: "value contains content",
  testId: "datatestid data-testid data-test id",
  timeoutMs: "timeout",
  name: "title",
  note: "description name comment",
  setup: "before beforeeach",
  cleanup: "after aftereach teardown",
  with: "params args",
  variables: "vars"
}

const byOtherName = new Map<string, Array<string>>()
for (const [name, others] of Object.entries(elsewhere))
  for (const other of others.split(" ")) append(byOtherName, other, name)

export const synonyms: Synonyms = byOtherName
