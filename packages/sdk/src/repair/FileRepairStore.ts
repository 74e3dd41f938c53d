import { hash } from "node:crypto"
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { cacheFile, cacheFolder, createCacheFolder } from "@vera/catalog"
import { type PlannedTest, plannedKey, VeraError } from "@vera/core"
import { Proposal, RepairStore, SpecPass, Touches, toTouches } from "@vera/core/repair"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import writeAtomically from "write-file-atomic"

const decodeProposal = Schema.decodeUnknownSync(Proposal)

const unavailable = (what: string) => (cause: unknown) =>
  cause instanceof VeraError ? cause : new VeraError({ code: "store_unavailable", message: what, cause })

/** Under `.vera/cache`. Touches and passes are derived and may be lost; a proposal holds decisions, so its loss is an error. */
export const fileRepairStore = (root: string): RepairStore["Type"] => {
  const touchesOf = (testId: string) => cacheFile(root, `touches/${hash("sha1", testId)}.json`)
  const passOf = (test: PlannedTest) => cacheFile(root, `passes/${hash("sha1", plannedKey(test))}.json`)
  const folder = join(cacheFolder(root), "repairs")
  const read = (name: string) =>
    Effect.try({
      try: () => {
        const stored = JSON.parse(readFileSync(join(folder, name), "utf8"))
        if (!(stored.version > 1)) return decodeProposal(stored)
        const message = `A newer Vera wrote .vera/cache/repairs/${name}. Upgrade vera-agent.`
        throw new VeraError({ code: "store_too_new", message })
      },
      catch: unavailable(`.vera/cache/repairs/${name} cannot be read. Remove it, and run the command again.`)
    })
  return {
    touches: (testId) => Effect.sync(() => touchesOf(testId).read(Touches)),
    saveTouches: (testId, touches) => Effect.sync(() => touchesOf(testId).write(touches)),
    specPass: (test) => Effect.sync(() => passOf(test).read(SpecPass)),
    saveSpecPass: (test, pass) =>
      Effect.sync(() => {
        passOf(test).write(pass)
        touchesOf(test.id).write(toTouches(pass))
      }),
    proposals: Effect.suspend(() => {
      const names = (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith(".json"))
      return Effect.map(Effect.forEach(names, read), (all) =>
        all.sort((a, b) => (a.audit[0]?.atMs ?? 0) - (b.audit[0]?.atMs ?? 0))
      )
    }),
    save: (proposal) =>
      Effect.try({
        try: () =>
          writeAtomically.sync(
            join(createCacheFolder(root, "repairs"), `${proposal.id}.json`),
            JSON.stringify(proposal)
          ),
        catch: unavailable(".vera/cache/repairs cannot be written. Check its permissions and the disk's space.")
      })
  }
}

export const FileRepairStore = (root: string) => Layer.succeed(RepairStore, fileRepairStore(root))
