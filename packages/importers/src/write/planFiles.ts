import { posix } from "node:path"
import { closure } from "@vera/core/plain"
import { isMutating, type Step } from "@vera/core/steps"
import type { Conversion } from "../Conversion.ts"
import type { Change } from "../ImportReport.ts"
import { mapGroup, mapTest } from "../rules/mapSteps.ts"
import { FileNames, slug } from "./FileNames.ts"
import { describeContent, digestOf, type Existing } from "./readExisting.ts"

export interface PlannedFile {
  readonly name: string
  /** From `.vera/tests` or `.vera/groups`. */
  readonly path: string
  readonly change: Change
  readonly content: object
  readonly isComplete: boolean
  readonly groups: ReadonlyArray<string>
}

interface Setting {
  readonly format: string
  readonly tests: ReadonlyArray<Existing>
  readonly groups: ReadonlyArray<Existing>
  /** Whether this import answers for the tests that came from a file. */
  readonly covers: (file: string) => boolean
}

const plan = (name: string, path: string, body: object, from: object, old: Existing | undefined): PlannedFile => {
  const digest = digestOf(body)
  const change = !old ? "created" : old.digest === digest ? "unchanged" : old.isEdited ? "kept" : "updated"
  const content = { ...body, importedFrom: { ...from, digest } }
  const { isComplete, groups } = change === "kept" && old ? old : describeContent(body)
  return { name, path, change, content, isComplete, groups }
}

const identity = ({ file, titlePath }: { readonly file: string; readonly titlePath: ReadonlyArray<string> }) =>
  JSON.stringify([file, titlePath]).normalize()

/** Decides where each test and group goes, and which files to leave alone. A test is found again wherever it was moved. */
export const planFiles = (conversion: Conversion, { format, covers, ...existing }: Setting) => {
  const isOurs = ({ from }: Existing) => from?.format === format && covers(from.file)
  const oldGroups = new Map(existing.groups.map((it) => [it.stem.toLowerCase(), it]))
  const usedBy = (tests: ReadonlyArray<Existing>) =>
    closure(
      tests.flatMap((it) => it.groups),
      (name) => oldGroups.get(name.toLowerCase())?.groups
    )
  const usedByOthers = usedBy(existing.tests.filter((it) => !isOurs(it) && it.from))
  const usedByUs = usedBy(existing.tests.filter(isOurs))

  const groups = new Map<string, PlannedFile>()
  const groupNames = new FileNames()
  const visiting = new Set<string>()
  const renamer = (own: object = {}) => ({
    step: (step: Step): Step =>
      step.action === "use" && !Object.hasOwn(own, step.group) ? { ...step, group: placeGroup(step.group) } : step
  })
  const placeGroup = (key: string): string => {
    const group = Object.hasOwn(conversion.groups, key) && conversion.groups[key]
    if (!group || visiting.has(key)) return groups.get(key)?.name ?? key
    visiting.add(key)
    const body = mapGroup(group, renamer())
    const digest = digestOf(body)
    const stem = key.split("/").map((part) => slug(part.replace(/([a-z\d])([A-Z])/g, "$1-$2")))
    for (;;) {
      const name = groupNames.claim(stem.join("/"))
      const old = oldGroups.get(name)
      const isOursEdited = old?.isEdited && (usedByUs.has(name) || old.importedDigest === digest)
      // A group of the user's, or one that another import's tests rely on, is not this import's to change.
      const isForeign = old?.isReadable && (old.from?.format !== format || (usedByOthers.has(name) && !isOursEdited))
      if (isForeign && old.digest !== digest) continue
      groups.set(key, plan(name, old?.path ?? `${name}.json`, body, { format, file: "", titlePath: [key] }, old))
      return name
    }
  }

  const earlier = new Map(existing.tests.filter(isOurs).map((it) => [it.from && identity(it.from), it]))
  const broken = new Map(existing.tests.filter((it) => !it.isReadable).map((it) => [it.stem, it]))
  const fileNames = new FileNames(existing.tests.filter((it) => it.isReadable).map((it) => it.stem))
  const seen = new Map<string, number>()
  const tests = conversion.tests.map(({ origin, test }) => {
    const count = (seen.get(identity(origin)) ?? 0) + 1
    seen.set(identity(origin), count)
    const titlePath = count > 1 ? [...origin.titlePath, `(${count})`] : origin.titlePath
    const from = { format, file: origin.file, titlePath }
    const known = earlier.get(identity(from))
    earlier.delete(identity(from))
    const folder = slug(
      posix.basename(origin.file).replace(/(?<=.)(\.(spec|test|e2e|cy|postman_collection))*\.\w+$/i, "")
    )
    const stem = known?.stem ?? fileNames.claim(`${format}/${folder}/${slug(origin.titlePath.at(-1) ?? test.name)}`)
    const old = known ?? broken.get(stem)
    const body = { version: 1, ...mapTest(test, renamer(test.groups)) }
    return {
      ...plan(test.name, old?.path ?? `${stem}.json`, body, from, old),
      mutating: isMutating(test)
    }
  })

  const planned = new Map(Array.from(groups.values(), (it) => [it.name, it]))
  const groupOf = (name: string) => planned.get(name) ?? oldGroups.get(name.toLowerCase())
  return {
    tests: tests.map((test) => {
      const reached = [...closure(test.groups, (name) => groupOf(name)?.groups)]
      return { ...test, isComplete: test.isComplete && reached.every((name) => groupOf(name)?.isComplete ?? true) }
    }),
    groups: [...planned.values()],
    orphans: [...earlier.values()]
  }
}
