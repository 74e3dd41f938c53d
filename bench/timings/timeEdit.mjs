import { buildApp, git } from "../lib/checkout.mjs"
import { describeFunction, editFunctions } from "../lib/functions.mjs"
import { succeeded } from "../lib/run.mjs"
import { runVera, testKey } from "../lib/runVera.mjs"

const editHarmlessly = ({ app }, target) => editFunctions(app, [target], () => "globalThis.benchEdit = 1")

const selectionOf = ({ report }) => report.tests.map(testKey).sort().join("\n")

const timeVerdict = async (options, target, args = []) => {
  await options.requireNoServer()
  const result = succeeded(await runVera(options, ["check", "--run", "--json", ...args]))
  const { results, app } = result.report
  if (results.length === 0 || app.build !== "verified")
    throw new Error(`The edit to ${describeFunction(target)} ran no test against a verified build.`)
  console.error(`${Math.round(result.ms)} ms, ${results.length} tests: ${describeFunction(target)}`)
  return result
}

/**
 * Times `check --run` without a build. Vera refuses a build that lacks the edit, so the edit runs backwards: the base
 * commit holds the added statement, and the working tree is the code that was built. It must select the same tests as
 * the edit does forwards. `reset` returns the checkout and Vera's cache to the end of `vera-agent test`.
 */
export const timeBackwardEdit = async (options, target, reset) => {
  const undo = editHarmlessly(options, target)
  const forwards = succeeded(await runVera(options, ["check", "--json"]))
  reset()
  editHarmlessly(options, target)
  const author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
  git(options.app, ...author, "commit", "--all", "--no-verify", "--no-gpg-sign", "--message=Edit")
  undo()
  const result = await timeVerdict(options, target, ["--base=HEAD"])
  reset()
  if (selectionOf(result) !== selectionOf(forwards))
    throw new Error(`The edit to ${describeFunction(target)} selects other tests backwards than forwards.`)
  return result
}

/** Edits, builds and times `check --run`, as a developer does. */
export const timeBuiltEdit = async (options, target, reset) => {
  editHarmlessly(options, target)
  await buildApp(options)
  const result = await timeVerdict(options, target)
  reset()
  return result
}
