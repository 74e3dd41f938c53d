import { isView } from "../fileKinds.ts"
import type { Project } from "./Project.ts"

/** What SvelteKit and Nuxt load to answer a request, and for nothing else. */
const answering = /(^|\/)(\+(page|layout|server|error)[^/]*|(pages|layouts)\/.*\.vue|server\/(api|routes)\/.*)$/

/**
 * Whether a file that no test loaded can matter at build time only by what a prerendered page shows. The tests that got
 * such a page are known when the framework's own server was recorded. For an imported file, its importers decide.
 */
export const onlyRenders = (project: Project, path: string): boolean =>
  (answering.test(path) || !project.isOrphan(path)) &&
  project.evidence.subjects("server").some((it) => isView(it) && project.isPrerendered(it))
