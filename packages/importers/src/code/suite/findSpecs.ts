import { descendants, dottedName, isFunction } from "@vera/impact/source"
import type { SourceFile, SourceFiles } from "../language/SourceFiles.ts"
import type { Framework } from "./Framework.ts"

const importDepth = 4
const imports = /(?:\bfrom|\bimport|\brequire\s*\()\s*["']([^"'\n]+)["']/g
const testCall = /(?<![.\w])(x?it|test|specify|describe|fixture)(\.\w+)*\s*[(`]/
const specName = /[._-](spec|test|cy|e2e|setup)\.\w+$/

/** Tells a framework's specs from its helpers and from the tests of other tools. */
export const specFinder = (files: SourceFiles, { sign, paths }: Framework) => {
  const known = new Map<string, boolean>()
  const reaches = (path: string, depth: number): boolean => {
    const key = `${depth} ${path}`
    if (!known.has(key)) {
      const text = files.text(path)
      const follows = ([, name = ""]: Array<string>) => {
        const next = files.resolve(path, name)
        try {
          return next !== undefined && /\.[cm]?[jt]sx?$/.test(next) && reaches(next, depth - 1)
        } catch {
          // Whoever imports it reports it.
          return false
        }
      }
      known.set(key, sign.test(text) || (depth > 0 && [...text.matchAll(imports)].some(follows)))
    }
    return known.get(key) === true
  }
  /** A stranger that cannot be read, such as a large bundle, is no loss. */
  const mayDeclare = (path: string) => {
    try {
      return testCall.test(files.bytes(path).toString("latin1").replaceAll("\0", ""))
    } catch {
      return false
    }
  }
  /** Throws for a spec that cannot be read. */
  return (path: string): boolean =>
    /(?<!\.d)\.[cm]?[jt]sx?$/.test(path) &&
    (specName.test(path) || mayDeclare(path)) &&
    (paths?.test(files.nameOf(path)) || reaches(path, importDepth))
}

/** Each call in a file that looks as if it declares a test, whether or not evaluation reaches it. */
export const declarationsIn = (file: SourceFile): Array<{ source: string; title: string }> =>
  descendants(file.program).flatMap((node) => {
    if (node.type !== "CallExpression" || node.arguments.length < 2) return []
    const [first, ...rest] = node.arguments
    const name = dottedName(node.callee.type === "CallExpression" ? node.callee.callee : node.callee) ?? ""
    const isTitled = first?.type === "TemplateLiteral" || (first?.type === "Literal" && typeof first.value === "string")
    if (!first || !/^([xf]?it|test|specify)(\.(only|skip|fixme|fail|each|concurrent))*$/.test(name)) return []
    if (!isTitled && !rest.some(isFunction)) return []
    const at = node.callee.type === "MemberExpression" ? node.callee.property : node
    const title = file.text.slice(first.start + Number(isTitled), first.end - Number(isTitled)).slice(0, 200)
    return { source: file.sourceOf(at), title }
  })
