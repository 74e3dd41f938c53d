import { readFileSync, writeFileSync } from "node:fs"
import { extname, join } from "node:path"
import { parseSync } from "oxc-parser"
import { git } from "./checkout.mjs"

const functionTypes = new Set(["FunctionDeclaration", "FunctionExpression", "ArrowFunctionExpression"])

const scriptsOf = (file, text) =>
  /\.(vue|svelte)$/.test(file)
    ? Array.from(text.matchAll(/(^<script\b(?:"[^"]*"|[^">])*>)(.*?)<\/script>/gms), (match) => ({
        extension: `.${/\blang="(\w+)"/.exec(match[1])?.[1] ?? "js"}`,
        offset: match.index + match[1].length,
        code: match[2]
      }))
    : [{ extension: extname(file), offset: 0, code: text }]

function* functionsBelow(node, parent) {
  if (functionTypes.has(node.type) && node.body) yield { node, name: (node.id ?? parent.id ?? parent.key)?.name }
  for (const child of Object.values(node).flat()) if (child?.type) yield* functionsBelow(child, node)
}

const functionsOf = (file, text) =>
  scriptsOf(file, text).flatMap(({ extension, offset, code }) => {
    const { program, errors } = parseSync(`script${extension}`, code)
    if (errors.length > 0) throw new Error(`Cannot parse ${file}: ${errors[0].message}`)
    return Array.from(functionsBelow(program), ({ node: { body, start }, name }) => {
      const isBlock = body.type === "BlockStatement"
      const opening = isBlock ? (body.body.findLast((it) => it.directive)?.end ?? body.start + 1) : body.start
      const line = text.slice(0, offset + start).split("\n").length
      return { file, line, name: name ?? "(anonymous)", isBlock, start: offset + opening, end: offset + body.end }
    })
  })

/** Every function with a body in the tracked scripts under `source`, tests aside. It uses none of Vera's code. */
export const findFunctions = (app, source) =>
  git(app, "ls-files", "-z", "--", source)
    .split("\0")
    .filter((file) => /\.([cm]?[jt]sx?|vue|svelte)$/.test(file) && !/\.(d|spec|test|e2e)\.\w+$/.test(file))
    .flatMap((file) => functionsOf(file, readFileSync(join(app, file), "utf8")))

export const describeFunction = ({ file, line, name }) => `${file}:${line} ${name}`

/** Makes `statementFor(it)` the first statement of each function. The returned function undoes the edit. */
export const editFunctions = (app, functions, statementFor) => {
  const originals = new Map(functions.map(({ file }) => [file, readFileSync(join(app, file), "utf8")]))
  for (const [file, original] of originals) {
    const insertions = functions
      .filter((it) => it.file === file)
      .flatMap((it) =>
        it.isBlock
          ? [[it.start, ` ${statementFor(it)};`]]
          : [
              [it.start, `{ ${statementFor(it)}; return `],
              [it.end, " }"]
            ]
      )
      .sort(([a], [b]) => b - a)
    const edited = insertions.reduce((text, [at, added]) => text.slice(0, at) + added + text.slice(at), original)
    writeFileSync(join(app, file), edited)
  }
  return () => {
    for (const [file, original] of originals) writeFileSync(join(app, file), original)
  }
}
