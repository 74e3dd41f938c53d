import { digest } from "../digest.ts"
import {
  isComponent,
  isConfiguration,
  isData,
  isDocument,
  isManifest,
  isMedia,
  isScript,
  isStyleSheet,
  isTooling,
  isUnitTest,
  isView
} from "../fileKinds.ts"
import { isLockfile } from "../packages/isLockfile.ts"
import type { Project } from "../reach/Project.ts"
import * as code from "./codeSites.ts"
import { dataSites } from "./dataSites.ts"
import { type Fault, type FaultKind, faultsAt, type Site } from "./Fault.ts"
import { fileFaults, wholeFile } from "./fileFaults.ts"
import { isEditable } from "./isEditable.ts"
import { markupSites, selectorSites } from "./markupSites.ts"
import { packageFaults } from "./packageFaults.ts"
import { styleSites } from "./styleSites.ts"

export interface Draw {
  readonly seed: number
  readonly kinds: ReadonlyArray<FaultKind>
  /** The ids of faults to leave out. */
  readonly skip: ReadonlySet<string>
}

/** A file or a package. It is read only when its turn comes. */
interface Source {
  readonly name: string
  readonly isUsed: boolean
  readonly faults: () => Promise<ReadonlyArray<Fault>>
}

const isMarkup = (path: string) => /\.(html?|ejs|hbs|handlebars|mustache|njk|liquid|jinja2?|erb|twig)$/.test(path)

const isOfTests = (project: Project, path: string) => isScript(path) && /spec|support/.test(project.roleOf(path))

const sourcesOf = (project: Project, kind: FaultKind): Array<Source> => {
  const { outlines, evidence, suites } = project
  const all = [...outlines.snapshot.files.keys()].filter((path) => isEditable(project, path))
  const isUsed = (path: string) => project.isLoaded(path) || evidence.knows("reads", path)
  const isAside = (path: string) => isTooling(path) || isUnitTest(path) || isDocument(path, project.isSite(path))
  const app = all.filter(
    (path) =>
      !(
        isOfTests(project, path) ||
        project.isSuiteFile(path) ||
        isConfiguration(path) ||
        isManifest(path) ||
        isLockfile(path)
      ) &&
      (isUsed(path) || !isAside(path))
  )
  const scripts = app.filter(isScript)

  const each = (paths: Array<string>, find: (path: string, text: string) => ReadonlyArray<Fault>) =>
    paths.map((path) => ({
      name: path,
      isUsed: isUsed(path),
      faults: async () => find(path, (await outlines.text(path)) ?? "")
    }))
  const at = (paths: Array<string>, ...finders: Array<(path: string, text: string) => Array<Site>>) =>
    each(paths, (path, text) => finders.flatMap((find) => faultsAt(kind, path, text, find(path, text))))

  switch (kind) {
    case "function":
      return at(scripts, (path, text) => code.throwSites(path, text), code.logicSites)
    case "template":
      return at(scripts.filter(isView), (path, text) => (isComponent(path) ? markupSites : code.jsxSites)(path, text))
    case "value":
      return at(scripts, code.valueSites)
    case "effect":
      return at(scripts, code.effectSites, (path, text) =>
        evidence.knows("server", path) && !evidence.knows("browser", path)
          ? []
          : code.loadSite(path, text, code.blankingPage, "it blanks the page at load")
      )
    case "style":
      return at(
        app.filter((path) => isStyleSheet(path) || isComponent(path)),
        styleSites
      )
    case "data":
      return at(app.filter(isData), dataSites)
    case "asset":
      return [
        ...at(app.filter(isMarkup), markupSites),
        ...each(
          app.filter((path) => isMedia(path) || /\.(txt|csv|xml|md)$/.test(path)),
          (path) => [wholeFile(kind, { path, text: "" }, "it is emptied")]
        )
      ]
    case "selector": {
      const attributes = suites.flatMap((suite) => suite.projects.map((it) => it.testIdAttribute))
      return at(
        app.filter((path) => isView(path) || isMarkup(path)),
        (_, text) => selectorSites(text, attributes)
      )
    }
    case "route":
      return at(scripts, code.routeSites)
    case "test":
      // A spec's groups run as it is listed, so only its named functions are safe to break.
      return at(
        all.filter((path) => isOfTests(project, path)),
        (path, text) => code.throwSites(path, text, (name) => Boolean(name) || !project.specs.has(path))
      )
    case "file":
      return each(app, (path, text) => fileFaults(project, path, text))
    case "package":
      return all
        .filter(isLockfile)
        .flatMap((lockfile) => packageFaults(project, lockfile))
        .map((it) => ({ ...it, isUsed: evidence.knows("packages", it.name) }))
    case "config":
      return at(
        all.filter((path) => isScript(path) && (isConfiguration(path) || project.isSuiteFile(path))),
        code.settingSites
      )
  }
}

/** One from each in turn, until all are spent. */
async function* inTurn<A>(sequences: Iterable<AsyncIterator<A>>): AsyncGenerator<A> {
  const queue = [...sequences]
  for (const sequence of queue) {
    const { done, value } = await sequence.next()
    if (done) continue
    yield value
    queue.push(sequence)
  }
}

/**
 * Draws faults, the same for the same seed and code. Kinds take turns, and so do the files of a kind. Footprints
 * decide only that files which they show in use get half of the turns: no site is ruled out for never having run.
 * Within a file, edits to text that the tests spell out come first, as they are the likeliest to break one.
 */
export async function* drawFaults(project: Project, { seed, kinds, skip }: Draw): AsyncGenerator<Fault> {
  const { outlines } = project
  const shuffled = <A>(items: ReadonlyArray<A>, key: (item: A) => string) =>
    items
      .map((item) => ({ item, rank: digest(`${seed} ${key(item)}`) }))
      .sort((a, b) => (a.rank < b.rank ? -1 : 1))
      .map(({ item }) => item)
  let testCode = ""
  for (const path of outlines.snapshot.files.keys()) if (isOfTests(project, path)) testCode += await outlines.text(path)

  const seen = new Set(skip)
  async function* faultsIn(source: Source) {
    // A file that cannot be parsed has no sites.
    const faults = shuffled(await source.faults().catch(() => []), (it) => it.id)
    const text = (await outlines.text(source.name)) ?? ""
    const isSpeltOut = ({ edits: [edit] }: Fault) => {
      const value = text
        .slice(...(edit?.range ?? [0, 0]))
        .replace(/^[\w-]+=|["']/g, "")
        .trim()
      return value.length > 2 && testCode.includes(value)
    }
    for (const fault of [...faults.filter(isSpeltOut), ...faults])
      if (!seen.has(fault.id) && seen.add(fault.id)) yield fault
  }
  const ofKind = (kind: FaultKind) => {
    const sources = shuffled(sourcesOf(project, kind), (it) => `${kind} ${it.name}`)
    return inTurn([true, false].map((isUsed) => inTurn(sources.filter((it) => it.isUsed === isUsed).map(faultsIn))))
  }
  yield* inTurn(shuffled(kinds, String).map(ofKind))
}
