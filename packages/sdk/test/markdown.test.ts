import { toAnnotations } from "@vera/sdk/github"
import { mergeReports, toMarkdown } from "@vera/sdk/report"
import * as fc from "effect/FastCheck"
import { marked } from "marked"
import { describe, expect, it } from "vitest"
import { reportOf, result } from "./reports.ts"

const sourceUrl = "https://github.example/acme/shop/blob/ccc"

const saying = (text) =>
  reportOf(
    [
      result(text, "failed", {
        message: text,
        file: text,
        triage: { label: "app-bug", cause: text, evidence: [text] }
      }),
      result(`${text}2`, "error", { message: text }),
      result(`${text}3`, "failed", { quarantine: { reason: text, expires: "2030-01-01" } })
    ],
    {
      exitReason: text,
      warnings: [text],
      rules: [{ id: text, statement: text, status: "uncovered", detail: text }],
      changes: [{ path: text, status: "modified", effect: "mapped", unreached: [{ name: text, line: 3 }] }],
      lostSelectors: [{ kind: text, value: text, path: text, usedAt: [text] }],
      app: { urls: [text], build: "verified", detail: text }
    }
  )

const pieces = [
  ...[
    "@octocat",
    "#12",
    "GH-12",
    "![x](http://e.test/x)",
    "[x](http://e.test)",
    "http://e.test",
    "www.e.test",
    ":smile:"
  ],
  ...["<img src=x>", "</details>", "<!--", "`", "```", "~~~", "**b**", "_i_", "# h", "- l", "1. n", "> q", "|", "\\"],
  ...["\n", "\r", "\n\n", " ", "::error::x", "##[error]x", "&#64;a", "%0A", "\u001b[31m", "\ud800", "---", "a@e.test"]
]
const hostile = fc
  .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 })
  .map((parts) => `${parts.join("")}x`)

describe("the Markdown report", () => {
  it("tells the verdict, the saving, each cause once, and what nothing protects", () => {
    const triage = { label: "app-bug", cause: "ran changed code in src/cart.ts", evidence: ["ran applyCoupon"] }
    const markdown = toMarkdown(
      reportOf(
        [
          result("pays", "failed", { triage, message: "Expected 42", url: "https://vera.example/runs/1" }),
          result("totals", "failed", { triage, failedAt: ".vera/tests/a b.json:9:5" }),
          result("searches", "flaky")
        ],
        {
          rules: [{ id: "tax-shown", statement: "Tax is shown", status: "uncovered", detail: "" }],
          changes: [{ path: "src/tax.ts", effect: "mapped", unreached: [{ name: "roundTax", line: 12 }] }]
        }
      ),
      { sourceUrl }
    )
    expect(markdown).toContain("Ran **3** of 53 tests, in 3.0 s of test time. Skipped 50")
    expect(markdown).toContain("saving about 3 min")
    expect(markdown.match(/App bug/g)).toHaveLength(1)
    expect(markdown).toContain(
      `[pays](https://vera.example/runs/1) in [\`e2e/a.spec.ts:4\`](${sourceUrl}/e2e/a.spec.ts#L4)`
    )
    expect(markdown).toContain("/.vera/tests/a%20b.json#L9")
    expect(markdown).toMatch(/Passed only on a retry\n\n- searches/)
    expect(markdown).toContain("`tax-shown` Tax is shown")
    expect(markdown).toContain("src/tax.ts#L12) `roundTax`")
  })

  it("renders the same elements whatever tests and pages say, with no mention, reference or command", () => {
    const tags = (html) => html.match(/<\/?\w+/g)
    const usual = tags(marked.parse(toMarkdown(saying("plain"), { sourceUrl })))
    const holds = (text) => {
      const markdown = toMarkdown(saying(text), { sourceUrl })
      const html = marked.parse(markdown)
      expect(tags(html)).toEqual(usual)
      const outsideCode = html.replace(/<code.*?<\/code>|<a href="https:..github.example[^>]*>/gs, "")
      expect(outsideCode).not.toMatch(/@\w|(?<!&)#\d|GH-\d|:smile:/)
      expect(markdown).not.toMatch(/^\s*::|##\[/m)
    }
    fc.assert(fc.property(hostile, holds), { seed: 8, numRuns: 300 })
  })

  it("annotates on one line each, with nothing that ends a property early", () => {
    const holds = (text) => {
      for (const line of toAnnotations(saying(text)))
        expect(line).toMatch(/^::(error|warning|notice) (file=[^,:\r\n]*,)?(line=\d+,)?title=[^,:\r\n]*::[^\r\n]*$/)
    }
    fc.assert(fc.property(hostile, holds), { seed: 8, numRuns: 100 })
  })
})

describe("merging shards", () => {
  const [a, b] = [result("a"), result("b")]
  const shard = (index, results, more) =>
    reportOf(results, { shard: { index, total: 2, planned: [a.id, b.id] }, ...more })
  const merge = (reports, faults = []) => mergeReports({ reports, faults })

  it("passes when the shards together ran all that was planned", () => {
    expect(merge([shard(1, [a]), shard(2, [b])])).toMatchObject({ exitCode: 0, exitReason: "2 tests passed." })
    expect(merge([shard(1, []), shard(2, [a, b])])).toMatchObject({ exitCode: 0, exitReason: "2 tests passed." })
  })

  it.each([
    ["a shard is missing", [shard(1, [a, b])], "no report of shard 2 of 2"],
    ["a shard is there twice", [shard(1, [a]), shard(1, [a])], "no report of shard 2 of 2"],
    ["the shards split differently", [shard(1, [a]), shard(2, [a])], "No shard ran 1 selected test"],
    ["they are of different commits", [shard(1, [a]), shard(2, [b], { head: { commit: "e" } })], "different code"],
    ["they are of different environments", [shard(1, [a]), shard(2, [b], { environment: "eu" })], "shard 2 of 2"],
    [
      "one project of a matrix lacks a shard",
      [
        shard(1, [a]),
        shard(2, [b]),
        shard(1, [a], { shard: { index: 1, total: 2, projects: ["webkit"], planned: [a.id, b.id] } })
      ],
      "shard 2 of 2 for webkit"
    ],
    [
      "one project's shards left out a test that another's ran",
      [
        shard(1, [a]),
        shard(2, [b]),
        ...[1, 2].map((index) => shard(index, [a], { shard: { ...shard(index, []).shard, projects: ["webkit"] } }))
      ],
      "No shard ran 1 selected test for webkit"
    ],
    ["one met a stale build", [shard(1, [a]), shard(2, [b], { exitCode: 2, exitReason: "Stale." })], "Stale."],
    ["a selection was never run", [reportOf([a, b], { results: [] })], "Nothing ran 2 selected tests"],
    ["there is nothing", [], "no report"]
  ])("is exit 2 when %s", (_, reports, why) => {
    expect(merge(reports)).toMatchObject({ exitCode: 2, exitReason: expect.stringContaining(why) })
  })

  it("is no evidence for a release when one shard is in doubt or of other code", () => {
    expect(merge([shard(1, [a]), shard(2, [b], { doubt: "Stale." })]).doubt).toBe("Stale.")
    expect(merge([shard(1, [a]), shard(2, [b], { head: { commit: "e" } })]).head).toBeUndefined()
    const at = (url) => ({ app: { urls: [url], build: "unverified", detail: "" } })
    const mixed = merge([shard(1, [a], at("http://localhost")), shard(2, [b], at("https://staging.example"))])
    expect(mixed.doubt).toContain("does not show its commit")
    const both = merge([reportOf([a], { environment: "us" }), reportOf([a], { environment: "eu" })])
    expect(both).toMatchObject({ exitCode: 0, doubt: expect.stringContaining("several environments") })
  })

  it("keeps each project's result of a matrix", () => {
    const of = (project, status) =>
      reportOf([result("a", status, { variants: [{ suite: "", project, status, durationMs: 1000 }] })])
    const { results } = merge([of("chromium", "passed"), of("webkit", "failed"), of("firefox", "failed")])
    expect(results).toMatchObject([
      { status: "failed", durationMs: 3000, variants: [{ project: "chromium" }, { project: "webkit" }, {}] }
    ])
  })

  it("keeps a failure that another shard's run of the same test did not have", () => {
    const merged = merge([shard(1, [result("a", "failed")]), shard(2, [a, b])])
    expect(merged).toMatchObject({ exitCode: 3, results: [{ status: "failed" }, { status: "passed" }] })
  })
})
