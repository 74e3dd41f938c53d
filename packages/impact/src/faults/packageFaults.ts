import { hash } from "node:crypto"
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs"
import { join, posix } from "node:path"
import { repositoryPath } from "@vera/catalog"
import { append } from "@vera/core/plain"
import * as Option from "effect/Option"
import { escape as literally } from "effect/RegExp"
import { packageTarget } from "../graph/targets.ts"
import { packageRole } from "../packages/packageRole.ts"
import type { Project } from "../reach/Project.ts"
import { throwSites } from "./codeSites.ts"
import type { Edit, Fault } from "./Fault.ts"

const mostFiles = 600
const mostNames = 3

const readText = (file: string) => new TextDecoder().decode(readFileSync(file))

/** Gives the package another checksum, as a lockfile of npm, pnpm or Yarn would for other content. */
const relock = (path: string, text: string, name: string, version: string): Edit | undefined => {
  const [id, at] = [literally(name), literally(version)]
  const heading = [
    String.raw`node_modules/${id}": \{\s+"version": "${at}"`,
    `^ {2}['/]?${id}[@/]${at}[(':]`,
    String.raw`^"?${id}@.*\s+version:? "?${at}\b`
  ].join("|")
  const sum = String.raw`(?:.*\r?\n){0,3}?.*?(?:sha512-|checksum: (?:\w+/)?)([\w+/=]+)`
  const range = new RegExp(`(?:${heading})${sum}`, "dm").exec(text)?.indices?.[1]
  const isHex = range && /^[\da-f]+$/.test(text.slice(...range))
  return range && { path, range, text: hash("sha512", "fault", isHex ? "hex" : "base64") }
}

const scriptsIn = (root: string, folder: string) =>
  readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.[cm]?js$/.test(entry.name))
    .map((entry) => repositoryPath(root, join(entry.parentPath, entry.name)))
    .sort()

const brokenPackage = async (project: Project, lockfile: string, lockText: string, folder: string, name: string) => {
  const { outlines, graph } = project
  const { root } = outlines.snapshot
  const link = [folder, posix.dirname(lockfile)].map((it) => join(root, it, "node_modules", name)).find(existsSync)
  const installed = link && repositoryPath(root, realpathSync(link))
  // A workspace package is source, and one outside the repository is not the audit's to edit.
  if (!installed || !/^(?!\.\.|\w:).*node_modules\//.test(installed)) return []
  const { version } = JSON.parse(readText(join(root, installed, "package.json")))
  const relocked = relock(lockfile, lockText, name, `${version}`)
  const users = new Set(graph.importersOf(packageTarget(name)).map((edge) => edge.from))
  const files = relocked && users.size > 0 ? scriptsIn(root, installed) : []
  if (!relocked || files.length > mostFiles) return []

  const sources = await Promise.all([...users].map((path) => outlines.text(path)))
  const called = new Set(sources.flatMap((text) => text?.match(/[\w$]+(?=\()/g) ?? []))
  const byFunction = new Map<string, Array<Edit>>()
  for (const path of files) {
    const sites = Option.liftThrowable(throwSites)(path, readText(join(root, path)), (it) => called.has(it ?? ""))
    for (const { start, end, text, change } of Option.getOrElse(sites, () => []))
      if (start === end) append(byFunction, change, { path, range: [start, end], text })
  }
  return [...byFunction].slice(0, mostNames).map(
    ([change, edits]): Fault => ({
      id: `package ${name} ${change}`,
      kind: "package",
      path: lockfile,
      line: lockText.slice(0, relocked.range?.[0]).split("\n").length,
      change: `${name} has other content, in which ${change}`,
      edits: [relocked, ...edits]
    })
  )
}

/** The libraries that the packages under a lockfile depend on, each with the way to find its faults. */
export const packageFaults = (project: Project, lockfile: string) =>
  [...project.manifests]
    .filter(([folder]) => !posix.relative(posix.dirname(lockfile), folder || ".").startsWith(".."))
    .flatMap(([folder, { dependencies }]) =>
      Object.keys(dependencies)
        .filter((name) => packageRole(name) === "library")
        .map((name) => ({
          name,
          faults: async () =>
            brokenPackage(project, lockfile, (await project.outlines.text(lockfile)) ?? "", folder, name)
        }))
    )
