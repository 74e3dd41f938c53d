import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { git } from "../lib/checkout.mjs"

/** Applies `[path, from, to]` edits, each of which must change its file. */
export const plant = (app, edits) => {
  for (const [path, from, to] of edits) {
    const text = readFileSync(join(app, path), "utf8")
    const edited = text.replace(from, () => to)
    if (edited === text) throw new Error(`${path} does not hold ${from}.`)
    writeFileSync(join(app, path), edited)
  }
}

export const commit = (app, message) => {
  git(app, "add", "--all")
  git(app, "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "--allow-empty", "-qm", message)
}

/** Faults whose results were not looked at until the rules were fixed. */
export const heldBack = (...faults) => faults.map((fault) => ({ ...fault, isHeldBack: true }))
