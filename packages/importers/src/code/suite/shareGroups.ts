import { hash } from "node:crypto"
import { isCredentialName } from "@vera/core/plain"
import type { Step, StepGroup } from "@vera/core/steps"
import { mapStrings } from "../../rules/mapSteps.ts"
import type { Frame } from "../Run.ts"
import { everyStep, readBy, setBy } from "./tidySteps.ts"

/** A test's lists of steps, which sharing changes in place, and the call that made each step. */
export interface Draft {
  readonly lists: ReadonlyArray<Array<Step>>
  readonly frames: ReadonlyMap<Step, Frame | undefined>
}

/** The steps of one call, with each value that could be a parameter taken out. */
interface Use {
  readonly draft: Draft
  readonly list: Array<Step>
  readonly name: string
  readonly steps: ReadonlyArray<Step>
  readonly renamed: ReadonlyArray<Step>
  readonly values: ReadonlyArray<string>
}

const deepestCall = 4
const valueFields = /^(value|text|name|label|placeholder|hasText|testId|title|altText|equals|contains)$/
const generated = /\b([a-zA-Z]+)_\d+\b/g

/**
 * Edits each string of a call's steps that a parameter could stand for. A credential is none, since it is known and
 * named by where it stands.
 */
const mapValues = (steps: ReadonlyArray<Step>, name: string, edit: (text: string, key: string) => string) => {
  const typed = everyStep(steps).flatMap((it) =>
    (it.action === "fill" || it.action === "type") && /pass|pwd|secret|token|key/i.test(JSON.stringify(it.target ?? ""))
      ? it.action === "fill"
        ? it.value
        : it.text
      : []
  )
  const ownSuffix = `_${hashOf(name)}`
  return mapStrings(steps, (text, path) => {
    const key = path.at(-1) ?? ""
    const isName = path.includes("store") || (key === "name" && !path.includes("target"))
    const isValue = valueFields.test(key) || path.some((it) => it === "json" || it === "form")
    const isCredential =
      typed.includes(text) ||
      path.some(isCredentialName) ||
      (key === "value" && steps.some((it) => it.action === "setCookie"))
    return isValue && !isName && !isCredential && !text.includes(ownSuffix) ? edit(text, key) : text
  })
}

const callAt = (frame: Frame | undefined, depth: number) => {
  const calls: Array<Frame> = []
  for (let at = frame; at; at = at.parent) calls.unshift(at)
  return calls[depth]
}

const hashOf = (text: string) => hash("sha256", text).slice(0, 4)

const countsOf = (names: Array<string>) =>
  names.reduce((all, name) => all.set(name, (all.get(name) ?? 0) + 1), new Map<string, number>())

/** The calls of a test that can stand alone: they lost nothing, and set no variable that is read outside them. */
const usesIn = (draft: Draft, depth: number, found: Map<string, Array<Use>>) => {
  const mentions = (steps: ReadonlyArray<Step>) =>
    countsOf(
      everyStep(steps).flatMap((step) => [
        ...readBy(step),
        ...setBy(step),
        ...(step.action === "awaitRequest" && step.name ? [step.name] : [])
      ])
    )
  const everywhere = mentions(draft.lists.flat())
  for (const list of draft.lists) {
    const calls = list.map((step) => callAt(draft.frames.get(step), depth))
    for (let start = 0, end = 1; start < list.length; start = end++) {
      const frame = calls[start]
      while (frame && calls[end] === frame) end++
      if (!frame || end - start < 2) continue
      const steps = list.slice(start, end)
      const all = everyStep(steps)
      const inside = mentions(steps)
      const own = [...new Set(all.flatMap(setBy))]
      if (all.some((it) => it.action === "unconverted") || own.some((it) => everywhere.get(it) !== inside.get(it)))
        continue
      const rename = (name: string, hint: string) =>
        own.includes(name) ? `${hint}${own.indexOf(name) + 1}_${hashOf(frame.name)}` : name
      const renamed: Array<Step> = JSON.parse(JSON.stringify(steps).replace(generated, rename))
      const values: Array<string> = []
      const shape = mapValues(renamed, frame.name, (text) => {
        values.push(text)
        return ""
      })
      const key = `${frame.place} ${JSON.stringify(shape)}`
      const uses = found.get(key) ?? []
      uses.push({ draft, list, name: frame.name, steps, renamed, values })
      found.set(key, uses)
    }
  }
}

/** Turns the calls that several tests make into step groups, with a parameter for each value in which they differ. */
export const shareGroups = (folder: string, drafts: ReadonlyArray<Draft>): Record<string, StepGroup> => {
  const groups: Record<string, StepGroup> = {}
  const counts = new Map<string, number>()
  for (let depth = 0; depth < deepestCall; depth++) {
    const found = new Map<string, Array<Use>>()
    for (const draft of drafts) usesIn(draft, depth, found)
    for (const uses of found.values()) {
      const [first] = uses
      if (!first || uses.every((it) => it.draft === first.draft)) continue
      const stem =
        first.name
          .replace(/([a-z\d])([A-Z])/g, "$1-$2")
          .replace(/[^A-Za-z\d]+/g, "-")
          .replace(/^-|-$/g, "")
          .toLowerCase()
          .slice(0, 60)
          .replace(/-\d+$/, "") || "steps"
      counts.set(stem, (counts.get(stem) ?? 0) + 1)
      const group = `${folder}/${stem}${counts.get(stem) === 1 ? "" : `-${counts.get(stem)}`}`
      const params = new Map<string, { name: string; at: number }>()
      let at = -1
      const steps = mapValues(first.renamed, first.name, (text, field) => {
        at++
        const column = uses.map((it) => it.values[at])
        // A variable of the test is passed in, so that a group names only what it is given.
        if (column.every((it) => it === text) && text.search(generated) < 0) return text
        const key = JSON.stringify(column)
        const hint = valueFields.test(field) ? field : "value"
        const param = params.get(key) ?? { name: `${hint}${params.size + 1}_${hashOf(group)}`, at }
        params.set(key, param)
        return `{{${param.name}}}`
      })
      const given = (read: (at: number) => unknown) =>
        params.size > 0 ? Object.fromEntries(Array.from(params.values(), (it) => [it.name, read(it.at)])) : undefined
      groups[group] = { params: given(() => null), steps }
      for (const { list, steps: old, values } of uses)
        list.splice(
          list.findIndex((it) => old.includes(it)),
          old.length,
          { action: "use", group, with: given((index) => values[index]) }
        )
    }
  }
  return groups
}
