import { isBuiltin } from "node:module"
import { join, posix } from "node:path"
import { isOwnPath, repositoryPath } from "@vera/catalog"
import { append } from "@vera/core/plain"
import { ResolverFactory } from "oxc-resolver"
import { isComponent, isScript, isStyleSheet } from "../fileKinds.ts"
import type { Snapshot } from "../git/Snapshot.ts"
import { once } from "../once.ts"
import type { ManifestOutline } from "../packages/changedManifest.ts"
import type { Import } from "../source/ModuleOutline.ts"
import { resolverOptions } from "./resolverOptions.ts"
import { generated, packageTarget, rivalsOf, stemOf, withoutQuery } from "./targets.ts"

const withoutEnding = (path: string) =>
  path
    .replace(/\.\w+$/, "")
    .replace(/\/index$/, "")
    .replace(/(^|\/)_/g, "$1")
const withoutAlias = (specifier: string) => specifier.replace(/^((\.\.?|[@~#$][^/]*)?\/)+/, "")

/**
 * Resolves imports as bundlers and TypeScript do. Aliases that only a bundler's config knows are matched on the end
 * of the path, which can give several files: too many is safe.
 *
 * @param manifests The repository's packages, by their folders.
 */
export const createResolver = ({ root, files }: Snapshot, manifests: ReadonlyMap<string, ManifestOutline>) => {
  const workspaces = new Map(Array.from(manifests, ([folder, { name }]) => [name, folder]))
  const declared = new Set([...manifests.values()].flatMap((it) => Object.keys(it.dependencies)))
  const plain = new ResolverFactory(resolverOptions)
  const typed = new ResolverFactory({ ...resolverOptions, tsconfig: "auto" })
  const byStem = once(() => {
    const lists = new Map<string, Array<string>>()
    for (const path of files.keys()) append(lists, stemOf(path), path)
    return lists
  })

  const endingIn = (suffix: string) => {
    const wanted = [suffix, withoutEnding(suffix)].map((it) => `/${it}`)
    return (byStem().get(stemOf(suffix)) ?? []).filter((path) =>
      wanted.some((it) => `/${withoutEnding(path)}`.endsWith(it))
    )
  }

  /** The sources behind a workspace package's build output, or failing that, all of its scripts. */
  const sourcesOf = (folder: string, built: string | undefined) => {
    const inside = (path: string) => path.startsWith(`${folder}/`) && isScript(path)
    const guess = built?.slice(folder.length + 1).replace(/^((dist|lib|build|out|esm|cjs)\/)+/, "")
    const entries = guess ? endingIn(`${folder}/src/${guess}`).filter(inside) : []
    return entries.length > 0 ? entries : [...files.keys()].filter(inside)
  }

  return (from: string, { specifier, kind }: Pick<Import, "specifier" | "kind">): Array<string> => {
    if (kind === "mention" || isBuiltin(specifier) || /^(https?:|data:|\/\/)/.test(specifier)) return []
    const isRelative = /^\.\.?(\/|$)/.test(specifier)
    if (kind === "glob") return [isRelative ? posix.join(from, "..", specifier) : `**/${withoutAlias(specifier)}`]

    const request = withoutQuery(specifier)
    const absolute = join(root, from)
    const found = typed.resolveFileSync(absolute, request).path ?? plain.resolveFileSync(absolute, request).path
    const path = found && repositoryPath(root, found)
    if (path && files.has(path)) {
      // TypeScript reads `./a.js` as `a.ts`, so a JavaScript ending settles nothing.
      const isNamed =
        /\.[cm]?tsx?$/.test(request) || (path.includes("/index.") && /\/index(\.\w+)?$|^\.+\/?$/.test(request))
      return isNamed ? [path] : [path, ...rivalsOf(path, files)]
    }

    const name = /^(@[^/]+\/)?[^/]+/.exec(request)?.[0] ?? request
    const workspace = workspaces.get(name)
    if (workspace) return sourcesOf(workspace, path)
    if (path) return [isOwnPath(path) || isRelative ? generated : packageTarget(name)]
    // Sass leaves out the ending and the underscore of a partial.
    const fits = (it: string) => !isStyleSheet(request) || isStyleSheet(it)
    if (isRelative)
      return isStyleSheet(from) || isComponent(from)
        ? endingIn(posix.join(from, "..", request)).filter(isStyleSheet)
        : []
    const guesses = endingIn(withoutAlias(request).replace(/^~/, "") || "index").filter(fits)
    return declared.has(name) ? [...guesses, packageTarget(name)] : guesses
  }
}
