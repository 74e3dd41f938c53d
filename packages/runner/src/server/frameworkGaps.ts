import type { Gap } from "@vera/core"
import type { Repository } from "../maps/Repository.ts"

/**
 * Where each framework builds its server. It writes manifests and glue there from no source, so they have no map even
 * when maps are on.
 */
const serverBuilds = Object.entries({
  "@sveltejs/kit": /^(|.*?\/)(\.svelte-kit\/|build\/(server\/|[^/]+\.js$))/,
  nuxt: /^(|.*?\/)\.(nuxt|output)\//,
  astro: /^(|.*?\/)dist\/server\/.*\.mjs$/
})

/** @param mapped The packages that the maps of a run's servers lead to. A framework among them shows that maps are on. */
export const isGlue = ({ kind, subject }: Gap, mapped: ReadonlySet<string>, repository: Repository): boolean =>
  kind === "no-source-map" &&
  serverBuilds.some(([name, build]) => {
    const folder = mapped.has(name) ? build.exec(subject)?.[1] : undefined
    // Another app of the repository may build into a folder of the same name.
    return folder !== undefined && repository.read(`${folder}package.json`)?.includes(`"${name}"`)
  })

const prerenderer = /^(@sveltejs\/kit|nuxt|astro|react-router|vike|@angular\/ssr)$/
const rendered =
  /(\.html|\.data|\/(_payload|__data)\.json|\/prerendered\/.+|\.output\/public\/(?!_nuxt\/)([^.]+|.*\.(xml|txt|json|rss)))(\.(br|gz|zst))?$/

/**
 * A gap for each page or piece of data that a framework rendered while it built: the server only sent the file, so its
 * coverage says nothing of the code behind it.
 *
 * @param built The files that the server read and git ignores.
 */
export const prerenderedGaps = (built: ReadonlyArray<string>, packages: ReadonlyArray<string>): Array<Gap> =>
  packages.some((name) => prerenderer.test(name))
    ? built.flatMap((subject) => (rendered.test(subject) ? { kind: "prerendered", subject } : []))
    : []
