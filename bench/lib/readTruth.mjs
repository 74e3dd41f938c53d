import { readFileSync } from "node:fs"

/** What `misses.mjs` gathered. `breaking` lists the functions whose fault broke a test, each with those that `failed`. */
export const readTruth = (file, { commit }) => {
  const truth = JSON.parse(readFileSync(file, "utf8"))
  if (truth.commit !== commit) throw new Error(`${file} is about commit ${truth.commit}, and the app is at ${commit}.`)
  const breaking = truth.faults.flatMap(({ id, failed }) =>
    failed.length > 0 ? { ...truth.functions[id], failed } : []
  )
  return { ...truth, breaking }
}
