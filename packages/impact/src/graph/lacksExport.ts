import { readFileSync } from "node:fs"
import { ResolverFactory } from "oxc-resolver"

const starExport = /\bexport\s*(?:type\s*)?\*\s*from\s*["']([^"']+)["']/g
const namedExport = /(^|[;}])\s*export\s*[{*]|^export (const|function|class|default|declare) /m

/**
 * Whether an installed ES module surely has no such export: the name is nowhere in its code, its types, or the modules
 * that they pass on. Importing it stops a build, or the importer from loading.
 *
 * @param from The importer's absolute path.
 */
export const lacksExport = (from: string, specifier: string, name: string): boolean => {
  const resolver = new ResolverFactory({ conditionNames: ["import", "module"], mainFields: ["module", "main"] })
  const word = new RegExp(`(?<![\\w$])${name.replace(/\W/g, "\\$&")}(?![\\w$])`)
  const mayHold = (resolve: (from: string, specifier: string) => string | undefined) => {
    const files = new Set([resolve(from, specifier)])
    for (const file of files) {
      const text = file ? readFileSync(file, "utf8") : ""
      if (!file || !namedExport.test(text) || word.test(text)) return true
      for (const [, source = ""] of text.matchAll(starExport)) files.add(resolve(file, source))
    }
    return false
  }
  const code = (from: string, specifier: string) => resolver.resolveFileSync(from, specifier).path
  const types = (from: string, specifier: string) => resolver.resolveDtsSync(from, specifier).path
  // A query asks a plugin for something else than the file.
  return !/[?!]/.test(specifier) && !mayHold(code) && !(types(from, specifier) && mayHold(types))
}
