import { itemsOf, type PythonNode } from "./pythonTree.ts"
import type { Reference } from "./RouteOutline.ts"

/** The names that an import statement binds; `*` for all of a module. */
export const pythonImports = (statement: PythonNode): Array<[name: string, reference: Reference]> => {
  const at = statement.children.findIndex(({ type }) => type === "import")
  const join = (nodes: PythonNode[]) => nodes.map(({ text }) => text).join("")
  const [, dots = "", from = ""] = /^(\.*)(.*)$/.exec(join(statement.children.slice(1, Math.max(1, at)))) ?? []
  const base = [...(dots ? [".", ...Array(dots.length - 1).fill("..")] : []), ...from.split(".").filter(Boolean)]
  return itemsOf(statement.children.slice(at + 1)).map((item) => {
    const alias = item.at(-2)?.type === "as" ? item.at(-1)?.text : undefined
    const parts = join(alias ? item.slice(0, -2) : item).split(".")
    const [first = ""] = parts
    // `import a.b` binds `a`.
    return [alias ?? first, [...base, ...(alias ? parts : first === "*" ? [] : [first])].join("/")]
  })
}
