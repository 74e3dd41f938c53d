import * as Either from "effect/Either"
import { parse } from "jsonc-parser"
import { expect, it } from "vitest"
import { editConfig } from "../src/setup/editConfig.ts"
import { withInstructions } from "../src/setup/withInstructions.ts"
import { serverUrl } from "../src/team/serverUrl.ts"

it.each([
  [" HTTPS://Vera.Example.com:443/ ", "https://vera.example.com"],
  ["https://vera.example.com/team/api/v1/", "https://vera.example.com/team"],
  ["http://localhost:4000", "http://localhost:4000"],
  ["http://[::1]:4000/api/mcp", "http://[::1]:4000"],
  ["http://vera.example.com", "in clear"],
  ["http://localhost.example.com", "in clear"],
  ["http://127.0.0.1.example.com", "in clear"],
  ["https://me:secret@vera.example.com", "no user, password"],
  ["vera.example.com", "such as https://"]
])("reads the server's address %s", (typed, expected) => {
  const read = serverUrl(typed, "--url")
  if (Either.isRight(read)) expect(read.right).toBe(expected)
  else expect([expected.startsWith("http"), read.left.message]).toEqual([false, expect.stringContaining(expected)])
})

it.each(["{}", "{ /* a */ }", '// a\n{ // b\n  "url": "old" /* c */, // d\n}', '{"version":1} // a'])(
  "sets the server in the config %j, and keeps its comments",
  (before) => {
    const values = { url: "https://vera.example.com", projectId: "p" }
    const after = editConfig(before, values)
    const commentsIn = (text) => text.match(/\/[/*] \w/g)
    expect([parse(after), commentsIn(after)]).toEqual([{ ...parse(before), ...values }, commentsIn(before)])
    expect(editConfig(after, values)).toBe(after)
  }
)

it("renews only its own section of the instructions, and none whose markers do not pair", () => {
  const mine = "Mind `<!-- vera:start -->` and $& here\n"
  const old = `${withInstructions(mine, false)}After\n`
  expect(withInstructions(old, true)).toBe(`${withInstructions(mine, true)}After\n`)
  expect(withInstructions(old.replace("<!-- vera:end -->", ""), true)).toBeUndefined()
})
