// Imports each sample that a folder's expected.json lists, and accounts for every request, operation, entry and test.
// Usage: node bench/importFormats.mjs <folder>
import { readFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { checkTest, walkSteps } from "@vera/core/steps"
import { convertSuite } from "@vera/importers"

const folder = resolve(process.argv[2] ?? ".")
const expected = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"))

const requestsIn = (tests) => tests.flatMap((test) => walkSteps(test)).filter(({ step }) => step.action === "http")
const isComplete = (test) => walkSteps(test).every(({ step }) => step.action !== "unconverted")

/** By format: how many the source has, how many became steps or tests, and how many the report names instead. */
const counters = {
  postman: (counts, tests) => [counts.requests, requestsIn(tests).filter(({ step }) => step.note).length, 0],
  har: (counts, tests, losses) => [counts.entries, requestsIn(tests).length, losses.length],
  openapi: (counts, tests, losses) => [
    counts.operations + counts.webhooks,
    requestsIn(tests).length,
    losses.filter((it) => it.reason.startsWith("The webhook")).length
  ],
  side: (counts, tests, losses) => [
    counts.tests,
    tests.length,
    losses.filter((it) => /shares a session/.test(it.reason)).length
  ]
}

const rows = []
for (const [file, counts] of Object.entries(expected)) {
  if ("variables" in counts) continue
  const [format] = file.split("/")
  const companion = file.replace("_collection", "_environment")
  const paths = companion !== file && companion in expected ? [file, companion] : [file]
  const { groups, losses, environment, ...conversion } = await convertSuite({ format, paths, cwd: folder })
  const tests = conversion.tests.map(({ test }) => ({ ...test, groups: { ...groups, ...test.groups } }))
  const [total, imported, named] = counters[format](counts, tests, losses)
  const problems = tests.flatMap((test) => checkTest(test, { baseUrl: "http://localhost", ...environment }))
  const invalid = problems.filter((it) => it.code === "steps_invalid")
  for (const { message } of invalid) console.error(`${file}: ${message}`)
  const complete = tests.filter(isComplete).length
  rows.push({ file, format, total, imported, named, tests: tests.length, complete, invalid: invalid.length })
}
console.table(rows.map(({ format, ...row }) => row))

const sum = (some, key) => some.reduce((all, row) => all + row[key], 0)
for (const format of Object.keys(counters)) {
  const some = rows.filter((row) => row.format === format)
  const [total, imported, named, tests, complete] = ["total", "imported", "named", "tests", "complete"].map((key) =>
    sum(some, key)
  )
  console.log(`${format}: ${imported} of ${total} imported, ${named} named; ${complete} of ${tests} tests complete`)
}
const unaccounted = rows.filter((row) => row.imported + row.named < row.total)
for (const { file } of unaccounted) console.error(`${file}: something is neither imported nor named`)
process.exitCode = unaccounted.length + sum(rows, "invalid") > 0 ? 1 : 0
