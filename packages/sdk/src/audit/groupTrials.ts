import { collide } from "@vera/impact/faults"
import type { Trial } from "./Trial.ts"

/** Past this share of the suite, a fault's failures cost the others more than a run of its own would. */
const widestShared = 1 / 3

const fitsWith = (group: ReadonlyArray<Trial>, trial: Trial) => !group.some((it) => collide(it.fault, trial.fault))

/** Batches that can each share one full run: faults that select nothing, then those with small, disjoint selections. */
export const batchTrials = (trials: ReadonlyArray<Trial>, tests: ReadonlySet<string>): Array<Array<Trial>> => {
  const reachOf = (trial: Trial) => [...trial.reached].filter((test) => tests.has(test))
  const [empty, small, wide]: [Array<Array<Trial>>, Array<Array<Trial>>, Array<Array<Trial>>] = [[], [], []]
  for (const trial of trials.toSorted((a, b) => b.reached.size - a.reached.size)) {
    const reach = reachOf(trial)
    const batches = reach.length === 0 ? empty : reach.length <= tests.size * widestShared ? small : wide
    const isRoomIn = (batch: Array<Trial>) =>
      batches !== wide && fitsWith(batch, trial) && !batch.some((it) => reach.some((test) => it.reached.has(test)))
    if (!batches.find(isRoomIn)?.push(trial)) batches.push([trial])
  }
  return [...empty, ...small, ...wide.reverse()]
}

/**
 * A test that fails in a batch tells nothing of the faults that did not select it. This finds faults, of any batches,
 * and tests that none of them is expected to break, so that one run answers many of those questions.
 */
export const regroupTrials = (trials: ReadonlyArray<Trial>, tests: ReadonlySet<string>) => {
  const waiting = trials
    .map((trial) => ({ trial, open: [...tests].filter((test) => trial.isOpen(test)) }))
    .filter(({ open }) => open.length > 0)
    .sort((a, b) => b.open.length - a.open.length)
  const group: Array<Trial> = []
  /** For each test to run, how many questions it answers. */
  let answers = new Map<string, number>()
  const total = (counts: typeof answers) => [...counts.values()].reduce((sum, it) => sum + it, 0)
  for (const { trial, open } of waiting) {
    // A fault with one miss may well have more, and alone they need no tracing.
    if (trial.missed.size > 0) {
      if (group.length === 0) return { group: [trial], tests: open }
      continue
    }
    const next = new Map([...answers].filter(([test]) => !trial.mayBreak(test)))
    for (const test of open) if (!group.some((it) => it.mayBreak(test))) next.set(test, (next.get(test) ?? 0) + 1)
    if (total(next) <= total(answers) || !fitsWith(group, trial)) continue
    group.push(trial)
    answers = next
  }
  return { group, tests: [...answers.keys()] }
}
