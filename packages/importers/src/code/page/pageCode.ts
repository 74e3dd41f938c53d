import { boundNames, childrenOf, isErased, isFunction } from "@vera/impact/source"
import type { Node } from "oxc-parser"
import { readName } from "../language/expressions.ts"
import type { Run } from "../Run.ts"
import { codeOf, fold, plainOf } from "../value/residual.ts"
import { Closure, Dynamic, isRecord, type Remote, unsupported, type Value } from "../value/Value.ts"

/** A function's source without its types, and the names that it takes from outside. */
export const sourceOf = ({ node: root, scope }: Closure): { code: string; free: Array<string> } => {
  const { text } = scope.file
  const cuts: Array<readonly [number, number]> = []
  const [used, bound] = [new Set<string>(), new Set<string>()]
  const visit = (node: Node) => {
    if (isErased(node) && node.type !== "EmptyStatement") cuts.push([node.start, node.end])
    else if (/^TSType(Annotation|Parameter)/.test(node.type))
      cuts.push([node.start - (text[node.start - 1] === "?" ? 1 : 0), node.end])
    else if ("expression" in node && node.type.startsWith("TS") && typeof node.expression === "object") {
      const { expression } = node
      // Brackets around the inner expression belong to neither node.
      const closing = /^[\s)]*/.exec(text.slice(expression.end, node.end))?.[0].length ?? 0
      cuts.push(
        node.type === "TSTypeAssertion"
          ? [node.start, node.typeAnnotation.end + 1]
          : [expression.end + closing, node.end]
      )
      visit(expression)
    } else {
      if (node.type.startsWith("TS") || node.type.startsWith("JSX")) unsupported(`${node.type} cannot run in the page`)
      if (node.type === "Identifier") used.add(node.name)
      const patterns = isFunction(node)
        ? [node.id, ...node.params]
        : node.type === "VariableDeclarator"
          ? [node.id]
          : node.type === "CatchClause"
            ? [node.param]
            : []
      for (const name of patterns.flatMap((it) => boundNames(it ?? null))) bound.add(name)
      const key =
        "computed" in node && !node.computed && ("key" in node ? node.key : "property" in node && node.property)
      for (const child of childrenOf(node)) if (child !== key || ("shorthand" in node && node.shorthand)) visit(child)
    }
  }
  visit(root)
  let code = ""
  let at = root.start
  for (const [start, end] of cuts.sort((a, b) => a[0] - b[0])) {
    code += text.slice(at, Math.max(at, start))
    at = Math.max(at, end)
  }
  code += text.slice(at, root.end)
  const indent = /\n([ \t]*)[^\n]*$/.exec(code)?.[1] ?? ""
  if (!code.includes("`")) code = code.replaceAll(`\n${indent}`, "\n")
  const isMethod = root.type !== "ArrowFunctionExpression" && !/^(async\s+)?function\b/.test(code)
  return {
    code: `(${isMethod ? `${root.async ? "async " : ""}function ` : ""}${code.replaceAll("\0", "\\0")})`,
    free: [...used].filter((name) => !bound.has(name) && name !== "arguments" && scope.find(name))
  }
}

/** Such a value goes among a script's arguments, where a credential can be found and replaced. */
const isJson = (value: Value) =>
  (typeof value === "string" || isRecord(value) || Array.isArray(value)) &&
  fold(value, {
    leaf: (it) => typeof it === "string" || typeof it === "boolean" || it === null || Number.isFinite(it),
    list: (items) => items.every(Boolean),
    record: (all) => all.every(([, it]) => it)
  })

/**
 * A value as JavaScript for the page. A function takes along the variables that it closes over, as it does where the
 * suite itself runs in the browser.
 */
export const pageCode = (run: Run, value: Value, beside?: Remote, depth = 0): string =>
  isJson(value)
    ? `\0=${JSON.stringify(plainOf(value))}\0`
    : fold(value, {
        leaf: (it) => {
          const remote = it instanceof Dynamic ? it.facts.remote : undefined
          if (remote && (!remote.target || remote.target === beside?.target)) return remote.code
          if (remote) unsupported("A script is given more than one element")
          if (!(it instanceof Closure)) return codeOf(it)
          if (depth > 8) unsupported("A function for the page calls itself")
          const { code, free } = sourceOf(it)
          if (/\b(expect|assert|cy|Cypress)\s*[.(]/.test(code))
            unsupported("A function for the page asserts, or uses the framework")
          if (free.length === 0) return code
          const values = free.map((name) => pageCode(run, readName(run, it.scope, name), beside, depth + 1))
          return `((${free.join(", ")}) => ${code})(${values.join(", ")})`
        },
        list: (items) => `[${items.join(", ")}]`,
        record: (all) => `({ ${all.map(([key, it]) => `${JSON.stringify(key)}: ${it}`).join(", ")} })`
      })
