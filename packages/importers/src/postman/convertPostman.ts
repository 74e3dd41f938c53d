import { basename } from "node:path"
import { isLoopback } from "@vera/core"
import type { Converter, Needs } from "../Conversion.ts"
import { hostVariable } from "../rules/rebaseHosts.ts"
import { convertEach } from "../source/convertEach.ts"
import { fields, text } from "../source/loose.ts"
import { type Document, readDocument } from "../source/readDocument.ts"
import { SourceError } from "../source/SourceError.ts"
import { convertCollection } from "./convertCollection.ts"
import { declared, nameOf, Variables } from "./Variables.ts"

/** Postman's API wraps what its app exports. */
const unwrapped = (document: Document): Document => {
  const key = ["collection", "environment"].find((it) => fields(document.value)[it] !== undefined)
  return key ? { ...document, value: fields(document.value)[key], at: (path) => document.at([key, ...path]) } : document
}

const originOf = (url: string) => (url.includes("{{") ? undefined : URL.parse(url)?.origin)

/**
 * Collections, with the environment and globals files among them. The tests' defaults come from the globals, the
 * collection and one environment: a local one if there is any.
 */
export const convertPostman: Converter = async (sources) => {
  const collections = new Map<string, Document>()
  const scopes: Array<{ name: string; isGlobal: boolean; values: ReturnType<typeof declared> }> = []
  const read = await convertEach(sources, "postman", (path) => {
    const document = unwrapped(readDocument(sources.root, path))
    const { info, item, values, requests, name, _postman_variable_scope: scope } = fields(document.value)
    const version = /\/v(\d+\.\d+)/.exec(text(fields(info).schema))?.[1] ?? "2.1"
    if (Array.isArray(requests) || !/^2\.[01]$/.test(version))
      throw new SourceError(`It is a version ${requests ? "1" : version} collection. Export it from Postman as 2.1`)
    if (Array.isArray(values))
      scopes.push({
        name: text(name) || basename(path, ".json"),
        isGlobal: scope === "globals",
        values: declared(values)
      })
    else if (typeof item === "object") collections.set(path, document)
    else throw new SourceError('It is not a Postman collection or environment: it has no "item" or "values"')
    return {}
  })

  const environments = scopes.filter((it) => !it.isGlobal)
  const chosen =
    environments.find((it) => [...it.values.values()].some(({ value }) => isLoopback(value))) ?? environments[0]
  const globals = scopes.filter((it) => it.isGlobal).flatMap((it) => [...it.values])
  // People mark a variable secret in the environment that they share, and not in each copy of it.
  const secretNames = new Set(
    scopes.flatMap((it) => [...it.values].flatMap(([name, { isSecret }]) => (isSecret ? name : [])))
  )
  const place = { baseUrl: undefined as string | undefined }
  const used: Array<Variables> = []
  const converted = await convertEach({ ...sources, files: [...collections.keys()] }, "postman", (path) => {
    const document = collections.get(path)
    if (!document) return {}
    const { variable, variables: older } = fields(document.value)
    const byScope = [
      ["globals", globals],
      ["collectionVariables", [...declared(variable ?? older)]],
      ["environment", [...(chosen?.values ?? [])]]
    ] as const
    const all = new Map(byScope.flatMap(([, values]) => values))
    const variables = new Variables(new Map(Array.from(all, ([name, it]) => [name, it.value])), place, secretNames)
    for (const [scope, values] of byScope) for (const [name] of values) variables.declare(name, scope)
    used.push(variables)
    const marked = [...all]
      .filter(([name, it]) => it.isSecret || secretNames.has(name))
      .map(([name, { value }]) => ({ name, value }))
    const secrets = new Set(marked.map((it) => nameOf(it.name)))
    const part = convertCollection({ root: sources.root, path, document, variables, secrets })
    return { ...part, credentials: [...marked, ...variables.credentials], environment: place }
  })

  const needsOf = ({ values }: (typeof scopes)[number]): Needs => {
    const own = new Map(Array.from(values, ([name, it]) => [name, it.value]))
    const variables: Record<string, string> = {}
    let baseUrl = used.length > 0 ? place.baseUrl : [...own.values()].map(originOf).find((it) => it?.startsWith("http"))
    for (const { given, hosts, defaults } of used) {
      const there = new Variables(new Map([...given, ...own]), place)
      for (const [head, origin] of hosts) {
        const other = originOf(there.resolve(head)) ?? origin
        if (origin === place.baseUrl) baseUrl = other
        else variables[hostVariable(origin)] = other
      }
      for (const [name, { value }] of values)
        if (defaults.has(nameOf(name)) && !secretNames.has(name) && !value.includes("{{"))
          variables[nameOf(name)] = value
    }
    if (used.length === 0)
      for (const [name, it] of values) if (!secretNames.has(name)) variables[nameOf(name)] = it.value
    return { baseUrl, variables, secrets: [] }
  }
  const named = environments.length > 1 || used.length === 0 ? environments : []
  return {
    ...converted,
    losses: [...read.losses, ...converted.losses],
    environments: Object.fromEntries(named.map((it) => [it.name, needsOf(it)]))
  }
}
