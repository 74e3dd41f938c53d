import { posix } from "node:path"
import { unescape as percentDecode } from "node:querystring"
import { isInTestFolder, isMedia, isPage, isStyleSheet } from "../fileKinds.ts"
import { type Rows, union } from "../map/Rows.ts"
import { styleSheets } from "../outline/analysers.ts"
import type { Impact } from "./Impact.ts"
import type { Project } from "./Project.ts"
import { withHooks } from "./reachStyles.ts"
import { reachTests } from "./reachTests.ts"
import type { Change } from "./Sides.ts"
import { Spread, wholeModule } from "./Spread.ts"

const publicFolder = /^(?:.*\/)?(?:public|static|www|wwwroot)(\/.*)$/

/** A segment that may be a token is stored as `*`. It stands for any name here, if another segment is the same. */
const endsIn = (request: string, served: string) => {
  const names = served.split("/").slice(1)
  const asked = request.split("/").slice(-names.length)
  const isSame = names.map((name, at) => percentDecode(asked[at] ?? "").normalize() === name.normalize())
  return isSame.includes(true) && isSame.every((same, at) => same || asked[at] === "*")
}

/** The footprints that requested a file, by its place in a public folder or by its name with a bundler's hash. */
export const fetched = ({ evidence }: Project, path: string): Rows => {
  const { name, ext } = posix.parse(path)
  const served = publicFolder.exec(path)?.[1]
  const isMatch = (request: string) => {
    const wanted = posix.parse(percentDecode(request))
    if (
      isPage(path) &&
      (wanted.base === name || (name === "index" && wanted.base === posix.basename(posix.dirname(path))))
    )
      return true
    if (served) return endsIn(request, served)
    return (
      wanted.ext === ext && wanted.name.startsWith(name) && /^([.-][\w-]{6,})?$/.test(wanted.name.slice(name.length))
    )
  }
  return union(
    evidence.subjects("requests").flatMap((request) => (isMatch(request) ? evidence.used("requests", request) : []))
  )
}

export const isServed = (project: Project, path: string) => !isInTestFolder(path) && fetched(project, path) !== 0n

/** Selects the tests that got a file as a whole: by request, or because their process or their server read it. */
export const reachReaders = (project: Project, { path, before, after }: Change, impact: Impact): void => {
  const { evidence } = project
  impact.find(fetched(project, path), "file", "fetched the file")
  impact.find(evidence.used("reads", path), "file", "read the file, or made the server read it")
  if (!before || !after) impact.find(evidence.used("reads", `${posix.dirname(path)}/`), "file", "listed its folder")
}

/** Adds the tests that may have got a file without that being seen. */
export const reachUnseenReaders = (project: Project, path: string, impact: Impact): void => {
  const { evidence, graph } = project
  const isBundled = graph.importersOf(path).some((edge) => edge.kind !== "mention")
  if (isBundled) impact.find(evidence.blind("browser"), "blind", "its browser code was not all recorded")
  if (isBundled && !evidence.knows("reads", path)) return
  impact.find(evidence.blind("requests"), "blind", "its requests were not all recorded")
  if (!isMedia(path) && !publicFolder.test(path))
    impact.find(evidence.blind("server"), "blind", "it used a server that was not recorded, which may read the file")
}

/** A picture or font is fetched or imported, unless a framework finds it by its place or a test hands it to the browser. */
const isSeenIfUsed = (project: Project, path: string) =>
  isMedia(path) &&
  project.evidence.all !== 0n &&
  !project.isPrerendered(path) &&
  !isInTestFolder(path) &&
  !/(^|\/)app\/(?!.*(public|static|assets)\/)/.test(path)

/** A change to a page, a template, an asset, or a file of a kind that Vera does not know. */
export const reachFile = async (project: Project, change: Change, impact: Impact): Promise<void> => {
  const { evidence, graph, outlines } = project
  const { path } = change
  if (!isMedia(path) && !isPage(path) && project.isBuildInput(path))
    return impact.selectAll("global", "the build reads it")
  reachTests(project, path, impact, isServed(project, path))
  const owner = /^(.*)-snapshots\//.exec(path)?.[1]
  if (owner && project.specs.has(owner)) impact.specs.set(owner, undefined)
  reachReaders(project, change, impact)
  const importers = graph.importersOf(path)
  // Code that only names the file adds nothing where its fetches or reads were seen.
  if (!impact.reaching || importers.some((edge) => edge.kind !== "mention" || edge.specifier.startsWith("<")))
    await new Spread(project, impact, "file", path).export(path, wholeModule, "value")
  // A bundler may inline it into a style sheet.
  for (const { from } of importers.filter((edge) => isStyleSheet(edge.from) || /\.(vue|svelte)$/.test(edge.from)))
    for (const sheet of Object.values((await outlines.of(styleSheets, from)).outline ?? {}))
      for (const { hooks } of sheet.assets.filter(({ url }) => url.includes(posix.basename(path))))
        for (const needed of hooks)
          impact.find(
            withHooks(evidence, /\.module\./.test(from) ? [] : needed),
            "style",
            `showed elements that ${from} draws it on`
          )

  const isAccountedFor = impact.reaching || impact.specs.size > 0 || importers.some((edge) => edge.kind !== "mention")
  if (/(^|\/)index\.html?$/.test(path) && !evidence.knows("reads", path)) {
    // A single-page app answers every path with it.
    impact.find(withHooks(evidence, []) | evidence.blind("styles"), "file", "opened a page, which may be this one")
    if (!evidence.all) impact.selectAll("blind", "no test has a footprint yet")
  } else if (!isAccountedFor && !isSeenIfUsed(project, path)) impact.selectAll("blind", "Vera cannot tell what uses it")
  reachUnseenReaders(project, path, impact)
}
