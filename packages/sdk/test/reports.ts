export const head = { commit: "c".repeat(40) }

export const result = (name, status = "passed", more = {}) => ({
  id: `playwright:e2e/a.spec.ts › ${name}`,
  name,
  file: "e2e/a.spec.ts",
  status,
  durationMs: 1000,
  variants: [],
  ...more
})

/** What `check --run --json` prints for these results. */
export const reportOf = (results, more = {}) => ({
  base: { ref: "origin/main", commit: "b".repeat(40) },
  head,
  totalTests: results.length + 50,
  savedMs: 180_000,
  changes: [],
  tests: results.map(({ id, name, file }) => ({ id, name, file, line: 4, titlePath: [name], reasons: [] })),
  rules: [],
  lostSelectors: [],
  results,
  warnings: [],
  ...(results.some(({ status }) => status === "failed")
    ? { exitCode: 3, exitReason: "1 test failed." }
    : { exitCode: 0, exitReason: "1 test passed." }),
  ...more
})
