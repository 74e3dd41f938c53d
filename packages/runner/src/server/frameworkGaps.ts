import type { Gap } from "@vera/core"

/**
 * Where each framework builds its server. It writes manifests and glue there from no source, so they have no map even
 * when maps are on.
 */
const serverBuilds = Object.entries({
  "@sveltejs/kit": /(^|\/)(\.svelte-kit\/|build\/(server\/|[^/]+\.js$))/,
  nuxt: /(^|\/)\.(nuxt|output)\//,
  astro: /(^|\/)dist\/server\/.*\.mjs$/
})

/** @param mapped The packages that the maps of a run's servers lead to. A framework among them shows that maps are on. */
export const isGlue = ({ kind, subject }: Gap, mapped: ReadonlySet<string>): boolean =>
  kind === "no-source-map" && serverBuilds.some(([name, build]) => mapped.has(name) && build.test(subject))

const prerenderer = /^(@sveltejs\/kit|nuxt|astro|react-router|vike|@angular\/ssr)$/
const rendered = /(\.html|\.data|\/(_payload|__data)\.json|\/prerendered\/.*\.\w+)(\.(br|gz|zst))?$/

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
