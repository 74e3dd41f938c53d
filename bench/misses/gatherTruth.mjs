import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { keepFolder } from "../lib/checkout.mjs"
import { describeFunction, findFunctions } from "../lib/functions.mjs"
import { readTruth } from "../lib/readTruth.mjs"
import { drawFaults, firstDisjoint } from "./drawFaults.mjs"
import { guardedBuild } from "./guardedBuild.mjs"

/**
 * The tests that each fault breaks, from one full run. A test that meets just one of the faults runs as it would with
 * that fault alone. One that meets several, or fails unexpectedly, runs again with each fault alone.
 */
const tryFaults = async (runGuarded, faults, args) => {
  const tests = await runGuarded({ broken: faults.map((it) => it.id), args })
  const isExpected = (test) => faults.some((it) => test.entered.has(it.id) && it.enteredBy.includes(test.key))
  const doubtful = tests.filter((test) => test.entered.size > 1 || (test.hasFailed && !isExpected(test)))
  const outcomes = []
  for (const { id } of faults) {
    const locations = doubtful.map((test) => test.location)
    const again = locations.length > 0 ? await runGuarded({ broken: [id], args: [...args, ...locations] }) : []
    const failed = [...tests.filter((test) => !doubtful.includes(test) && test.entered.has(id)), ...again]
      .filter((test) => test.hasFailed)
      .map((test) => test.key)
    const ranAgain = again.map((test) => test.key)
    outcomes.push({ id, failed: [...new Set(failed)], ranAgain, testsRun: tests.length, faultsInRun: faults.length })
  }
  return outcomes
}

const observeEntries = async (runGuarded, found) => {
  const tests = await runGuarded({ reportsAll: true })
  const failing = tests.filter((test) => test.hasFailed).map((test) => test.key)
  if (failing.length > 0) throw new Error(`These tests fail with no fault:\n${failing.join("\n")}`)
  const enteredBy = (id) => [...new Set(tests.filter((test) => test.entered.has(id)).map((test) => test.key))]
  return { testCount: tests.length, functions: found.map((it) => ({ ...it, enteredBy: enteredBy(it.id) })) }
}

/**
 * Learns, with no part of Vera, which tests enter each function and which tests each seeded fault breaks. It saves
 * after every run, and carries on from an existing file.
 */
export const gatherTruth = async (options, checkout) => {
  const found = findFunctions(options.app, options.source).map((it, id) => ({ id, ...it }))
  const restoreBuild = keepFolder(join(options.app, options.output))
  console.error(`Building with a guard in ${found.length} functions`)
  const runGuarded = await guardedBuild(options, found)
  const { breaking: _, ...truth } = existsSync(options.truth)
    ? readTruth(options.truth, checkout)
    : { commit: checkout.commit, seed: options.seed, ...(await observeEntries(runGuarded, found)), faults: [] }

  const { local, shared } = drawFaults(truth)
  const outcomeOf = ({ id }) => truth.faults.find((it) => it.id === id)
  const stillWanted = (drawn, goal) => {
    const lacking = goal - drawn.filter((it) => outcomeOf(it)?.failed.length > 0).length
    return lacking > 0 ? drawn.filter((it) => !outcomeOf(it)) : []
  }
  for (;;) {
    writeFileSync(options.truth, JSON.stringify(truth))
    const wanted = [...stillWanted(shared, options.shared), ...stillWanted(local, options.faults - options.shared)]
    if (wanted.length === 0) break
    const faults = firstDisjoint(wanted, options["per-run"])
    for (const outcome of await tryFaults(runGuarded, faults, [`--timeout=${options["test-timeout"]}`])) {
      truth.faults.push(outcome)
      console.error(`${describeFunction(found[outcome.id])} breaks ${outcome.failed.length} tests`)
    }
  }
  checkout.restore()
  restoreBuild()
}
