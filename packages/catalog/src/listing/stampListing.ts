import { hash } from "node:crypto"
import { readdirSync, readFileSync, statSync } from "node:fs"
import { join, posix } from "node:path"
import { isSecretVariable } from "@vera/core/plain"

import picomatch from "picomatch"
import { placeholder, Secrets } from "../secrets/Secrets.ts"
import type { Listing, Pattern } from "./Listing.ts"

/** Playwright's rules for `testMatch`: the absolute path, and a glob at any depth without regard to case. */
const matcher = (pattern: Pattern): ((absolute: string) => boolean) => {
  if (typeof pattern === "string") return picomatch(`**/${pattern}`, { dot: true, nocase: true })
  const expression = new RegExp(pattern.source, pattern.flags)
  return (absolute) => absolute.search(expression) >= 0
}

const specsAmong = (root: string, { searches }: Listing, files: Iterable<string>) => {
  const distinct = new Map(searches.map((search) => [JSON.stringify(search), search]))
  const finders = [...distinct.values()].map(({ folder, match }) => ({
    prefix: folder && `${folder}/`,
    matchers: match.map(matcher)
  }))
  const base = `${root.replaceAll("\\", "/")}/`
  return [...files]
    .filter((path) => finders.some((it) => path.startsWith(it.prefix) && it.matchers.some((test) => test(base + path))))
    .sort()
}

const contentOf = (root: string, input: string): string => {
  const path = join(root, input)
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return "absent"
  return stats.isDirectory() ? readdirSync(path).join("/") : readFileSync(path, "utf8")
}

/**
 * A hash of everything that decides which tests a suite holds: the specs that exist, the code and data that loading
 * them read, and the environment variables that this code names. A listing is current while its stamp is unchanged.
 */
export const stampListing = (
  root: string,
  listing: Listing,
  files: Iterable<string>,
  environment: NodeJS.ProcessEnv
): string => {
  const parts = specsAmong(root, listing, files)
  const variables = new Set<string>()
  for (const input of listing.inputs) {
    const content = contentOf(root, input)
    parts.push(content)
    for (const [, name = ""] of content.matchAll(/\benv(?:\.|\[["'`])(\w+)/g)) variables.add(name)
    for (const [, names = ""] of content.matchAll(/\{([^{}]*)\}\s*=\s*process\.env\b/g))
      for (const name of names.match(/\w+/g) ?? []) variables.add(name)
    // Node reads a JSON module on another thread, out of the tracer's sight.
    for (const [, path = ""] of content.matchAll(/from\s*["'](\.[^"']*\.json)["']/g))
      parts.push(contentOf(root, posix.join(input, "..", path)))
  }
  for (const name of variables) parts.push(`${isSecretVariable(name) ? name in environment : environment[name]}`)
  // Which words of a title are masked depends on the secrets that are set.
  const titles = listing.suite.tests.map((test) => test.titlePath.join()).join()
  if (titles.includes(placeholder) || new Secrets([environment], environment.VERA_SECRETS?.split(",")).isIn(titles))
    parts.push(`${environment.VERA_SECRETS}`, ...Object.keys(environment).filter(isSecretVariable).sort())
  return hash("sha256", parts.join("\0"))
}
