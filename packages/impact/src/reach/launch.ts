import { posix } from "node:path"
import { closure, isLoopback } from "@vera/core/plain"
import { hostToolsOf, isChore, isManifest } from "../fileKinds.ts"
import type { Project } from "./Project.ts"

const textOf = async ({ outlines }: Project, paths: Iterable<string>) =>
  (await Promise.all(Array.from(paths, (path) => outlines.text(path)))).join("\n")

/** All that can say how the app starts: the configs, their global set-up, what those import, and the environments. */
const launchText = async (project: Project) => {
  const { suites, graph, environments } = project
  const files = closure(
    suites.flatMap((suite) => [suite.config, ...suite.globalFiles]),
    (path) => graph.importsOf(path)
  )
  return [await textOf(project, files), ...environments.map((it) => it.start)].join("\n")
}

/** A script that is named like a chore is none if it starts the app, or if a script that is no chore calls it. */
export const findChores = async (project: Project): Promise<(script: string) => boolean> => {
  const words = new Set((await launchText(project)).match(/[\w:-]+/g))
  const manifests = [...project.manifests.values()]
  const starting = manifests.flatMap(({ scripts }) =>
    Object.keys(scripts).filter((it) => words.has(it) || !isChore(it))
  )
  const used = closure(starting, (name) => manifests.flatMap(({ scripts }) => scripts[name]?.calls ?? []))
  return (script) => isChore(script) && !used.has(script)
}

/**
 * Whether a file serves only to deploy the app. That takes proof that the tests do without it: Vera saw each server
 * that they used run on this machine, and nothing that starts or builds the app names a tool that reads the file.
 */
export const onlyDeploys = async (project: Project, path: string): Promise<boolean> => {
  const { evidence, graph, suites, environments, outlines } = project
  const tools = hostToolsOf(path)
  if (!tools || !evidence.all || evidence.blind("server")) return false
  const files = [...outlines.snapshot.files.keys()]
  const places = [...environments, ...suites.flatMap((suite) => suite.projects)]
  // An image from another folder may be a database or a queue, which the app's server reaches without a trace.
  const isOfApp = [".", ...suites.map((suite) => posix.dirname(suite.config))].includes(posix.dirname(path))
  return (
    isOfApp &&
    places.every(({ baseUrl }) => baseUrl === undefined || isLoopback(baseUrl)) &&
    !evidence.knows("reads", path) &&
    graph.importersOf(path).length === 0 &&
    !files.some((it) => /(^|\/)(docker-)?compose[\w.-]*\.ya?ml$/.test(it)) &&
    !tools.test(await launchText(project)) &&
    !tools.test(
      await textOf(
        project,
        files.filter((it) => isManifest(it) || /(^|\/)(Makefile|justfile)$|\.sh$/i.test(it))
      )
    ) &&
    // The tests themselves may run in the image.
    !/playwright|e2e|vera/i.test((await outlines.text(path.replace(/\.dockerignore$/, "Dockerfile"))) ?? "")
  )
}
