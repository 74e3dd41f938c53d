import { posix } from "node:path"
import { closure } from "@vera/core/plain"
import { digest } from "../digest.ts"
import { isComponent, isScript, isStyleSheet } from "../fileKinds.ts"
import { withoutQuery } from "../graph/targets.ts"
import type { Evidence } from "../map/Evidence.ts"
import type { Rows } from "../map/Rows.ts"
import { modules, styleSheets } from "../outline/analysers.ts"
import { componentName } from "../source/ModuleOutline.ts"
import { changedStyles } from "../styles/changedStyles.ts"
import type { Sheets } from "../styles/outlineSheets.ts"
import type { Impact } from "./Impact.ts"
import type { Project } from "./Project.ts"
import { reachTests } from "./reachTests.ts"
import { type Change, readSides } from "./Sides.ts"
import { Spread, wholeModule } from "./Spread.ts"

/** The footprints whose pages had all these hooks. Every page has an `html` element. */
export const withHooks = (evidence: Evidence, hooks: ReadonlyArray<string>): Rows =>
  hooks.reduce((rows, hook) => rows & evidence.used("styles", digest(hook)), evidence.used("styles", digest("html")))

/** A class or id in a CSS module is renamed, so that only code that imports the module can use it. */
const isLocal = ({ label, hooks }: { label: string; hooks: ReadonlyArray<string> }) =>
  !label.includes(":global") && hooks.some((hook) => /^[.#]/.test(hook))

/** The footprints whose pages may have had an instance of a component. */
const showing = async (project: Project, path: string): Promise<Rows> => {
  const { evidence } = project
  const { units = [] } = (await project.outlines.of(modules, path)).outline ?? {}
  const isTraced = units.some((it) => it.kind === "function" && it.component === "scripted")
  if (project.isPrerendered(path) || (!isTraced && !project.isLoaded(path))) return evidence.all
  const name = isTraced && !evidence.used("erased", path, componentName) ? componentName : ""
  return (
    evidence.used("browser", path, name) |
    evidence.used("server", path, name) |
    evidence.used("opaque", path) |
    evidence.blind("browser")
  )
}

/** A change to a style sheet, or to the style blocks of a component. */
export const reachStyles = async (project: Project, change: Change, impact: Impact): Promise<void> => {
  const { evidence, graph, outlines } = project
  const { path } = change
  const sides = await readSides(outlines, styleSheets, change, impact)
  if (!sides) return
  const borrowed = graph.filesThat("borrows").flatMap((sheet) => graph.factsOf(sheet)?.borrows ?? [])
  const rules = (["global", "scoped", "module"] as const).flatMap((scope) =>
    changedStyles(sides.before?.[scope], sides.after?.[scope], borrowed).map((rule) => ({ ...rule, scope }))
  )
  if (sides.isOpaque) rules.push({ label: "a sheet that Vera cannot parse", hooks: [], scope: "global" })
  if (rules.length === 0) {
    impact.inert = "only comments or formatting changed"
    return
  }
  if (!isComponent(path)) reachTests(project, path, impact, true)
  const urlsOf = (sheets: Sheets = {}) => Object.values(sheets).flatMap((sheet) => sheet.assets.map((it) => it.url))
  const isMissing = (url: string) =>
    url.startsWith(".") && !outlines.snapshot.files.has(posix.join(path, "..", withoutQuery(url)))
  const missing = urlsOf(sides.after).find(
    (url) => !change.isWhole && isMissing(url) && !urlsOf(sides.before).includes(url)
  )
  if (missing)
    return impact.selectAll("global", `it refers to ${missing}, which does not exist and can break the build`)

  // The sheet, and those that include it.
  const sheets = isComponent(path) ? [] : [...closure([path], (it) => graph.loadersOf(it).filter(isStyleSheet))]
  for (const sheet of sheets) {
    const isValue =
      /\.module\.\w+$/.test(sheet) ||
      graph.importersOf(sheet).some((it) => isScript(it.from) && /\?(inline|raw|url)/.test(it.specifier))
    if (isValue) await new Spread(project, impact, "style", `the rules of ${sheet}`).export(sheet, wholeModule, "value")
  }
  for (const rule of rules) {
    if (rule.scope === "module" && isLocal(rule)) continue
    const rows = withHooks(evidence, rule.scope === "module" ? [] : rule.hooks)
    // A scoped rule needs an element of its component.
    impact.find(
      rule.scope === "scoped" ? rows & (await showing(project, path)) : rows,
      "style",
      `showed elements that ${rule.label} can match`
    )
    if (!rows && change.after) impact.unreached.push({ name: rule.label })
  }
  impact.find(evidence.blind("styles"), "blind", "the elements of its pages were not all recorded")
}
