/** A test id, id or class that a file no longer has. */
export interface LostHook {
  readonly kind: "test id" | "id" | "class"
  readonly value: string
  /** The value went on with a part that is computed. */
  readonly isPrefix?: boolean
  readonly renamedTo?: string | undefined
  /** The rename is in a style rule. */
  readonly isInStyles?: boolean
}

export interface HookEdit {
  /** The hooks that were taken off elements which are still in the file. */
  readonly lost: ReadonlyArray<LostHook>
  /** Nothing but hooks changed. */
  readonly isPure: boolean
}

const attributeValue = String.raw`"[^"]*"|'[^']*'|\{(?:[^{}]|\{[^{}]*\})*\}`

/** The text without its test ids, and each of those with the start of the tag that had it. */
const takeTestIds = (text: string, attributes: ReadonlyArray<string>) => {
  const names = ["(?:data-)?test-?[iI][dD]", ...attributes.filter((name) => /^data-[\w-]+$/.test(name))]
  const attribute = new RegExp(String.raw`(?<!\s)\s+(?:v-bind)?(:?)(?:${names.join("|")})=(${attributeValue})`, "g")
  // A formatter joins or splits the lines of a tag as its attributes come and go.
  const strip = (part: string) =>
    part
      .replace(attribute, "")
      .replace(/(?<!\s)\s+(?=\/?>)/g, "")
      .replace(/(?<!\s)\s+(?=[\w:@.-]+=["'{])/g, " ")
  const ids = Array.from(text.matchAll(attribute), ({ 1: binding, 2: written = "", index }) => {
    const inner = written.slice(1, -1)
    const isCode = Boolean(binding) || written.startsWith("{")
    const [, value = "", computed] = (isCode ? /["'`]([^"'`$]*)(\$|["'`]\s*\+)?/ : /^([^{]*)(\{)?/).exec(inner) ?? []
    const tag = strip(text.slice(text.lastIndexOf("<", index), text.indexOf(">", index + written.length) + 1))
    return { value, isPrefix: computed !== undefined, tag }
  })
  return { rest: strip(text), ids }
}

/** The renames of ids and classes that turn one text into the other, if nothing else differs. */
const renamesBetween = (path: string, before: string, after: string): Array<LostHook> | undefined => {
  const [old = [], now = []] = [before, after].map((text) => [...text.matchAll(/[\w-]+|[^\w-]+/g)])
  if (old.length !== now.length) return undefined
  const stylesFrom = /\.(css|scss|less)$/.test(path) ? 0 : before.indexOf("<style")
  const stylesTo = stylesFrom > 0 ? before.indexOf("</style", stylesFrom) : before.length
  const renames: Array<LostHook> = []
  for (const [at, { 0: value, index }] of old.entries()) {
    const renamedTo = now[at]?.[0]
    if (value === renamedTo) continue
    const lead = before.slice(Math.max(0, index - 300), index)
    const isInStyles = stylesFrom >= 0 && index > stylesFrom && index < stylesTo
    const isSelector = isInStyles && /^[^;{}]*\{/.test(before.slice(index, index + 300))
    // On a component, `id` is an argument like any other.
    const name = isSelector
      ? lead.at(-1)
      : /<[a-z][a-z\d]*\s(?:[^<>]*\s)?(id|for|htmlFor|class|className)="[\w\s-]*$/.exec(lead)?.[1]
    if (!name || !/^[\w.#]/.test(name) || !/^[a-z_]/i.test(value)) return undefined
    renames.push({ kind: /^(\.|class)/.test(name) ? "class" : "id", value, renamedTo, isInStyles })
  }
  return renames
}

/** What an edit of one file did to the attributes by which tests find elements. */
export const readHookEdit = (
  path: string,
  before: string,
  after: string,
  testIdAttributes: ReadonlyArray<string>
): HookEdit => {
  const [old, now] = [before, after].map((text) => takeTestIds(text.replaceAll("\r\n", "\n"), testIdAttributes))
  if (!old || !now) return { lost: [], isPure: false }
  const renames = renamesBetween(path, old.rest, now.rest)
  const [had, has] = [new Set(old.ids.map((it) => it.value)), new Set(now.ids.map((it) => it.value))]
  const remains = (tag: string) => now.rest.split(tag).length >= old.rest.split(tag).length
  const lost = old.ids.flatMap(({ value, isPrefix, tag }, at): LostHook | [] => {
    if (!value || has.has(value) || !(renames || remains(tag))) return []
    const heir = old.ids.length === now.ids.length ? now.ids[at]?.value : undefined
    return { kind: "test id", value, isPrefix, renamedTo: heir && !had.has(heir) ? heir : undefined }
  })
  return { lost: [...lost, ...(renames ?? [])], isPure: renames !== undefined }
}
