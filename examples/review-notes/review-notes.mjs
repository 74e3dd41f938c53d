// Custom tooling on @vera/impact: a Markdown note for a reviewer on how well a branch is tested. It runs no test.
//
//   node examples/review-notes/review-notes.mjs <repository> [base]
import { check, VeraError } from "@vera/impact"

const [cwd = ".", base] = process.argv.slice(2)
const code = (text) => `\`\` ${text.replace(/[`\r\n]/g, " ")} \`\``

try {
  const { changes, tests, totalTests, rules } = await check({ cwd, base })
  console.log(`This change needs ${tests.length} of ${totalTests} browser tests.\n`)
  for (const { path, effect, detail, unreached } of changes.filter((change) => change.effect !== "inert")) {
    const reaching = tests.filter((test) => test.reasons.some((reason) => reason.path === path))
    console.log(`- ${code(path)}: ${effect}, ${reaching.length} tests${detail ? ` (${code(detail)})` : ""}`)
    for (const { name } of unreached) console.log(`  - No test reaches ${code(name)}.`)
  }
  for (const { id, status } of rules) console.log(`- Rule ${code(id)} is ${status}.`)
} catch (error) {
  if (!(error instanceof VeraError)) throw error
  console.error(error.message)
  process.exitCode = error.exitCode
}
