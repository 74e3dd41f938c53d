import { escapeTemplate, type Step, type StepTest } from "@vera/core/steps"
import type { Loss } from "../Conversion.ts"
import { type HttpStep, withContentType } from "../request/requestBody.ts"
import { escapeJson, variableName } from "../rules/literal.ts"
import { byName, fields, list, text, unlessEmpty } from "../source/loose.ts"
import { slug } from "../write/FileNames.ts"
import { exampleOf, givenExample, type Operation, parametersOf } from "./Operation.ts"
import { operationBody } from "./operationBody.ts"
import { operationSecurity } from "./operationSecurity.ts"
import { asPairs, asText } from "./parameterStyles.ts"
import { child, children, sourceOf } from "./References.ts"
import { responseCheck } from "./responseCheck.ts"

/** The server that the description names for an operation; one on this machine, if it names any. */
const serverOf = ({ description, pathItem, part, isVersion2 }: Operation) => {
  const { host, basePath, schemes } = fields(description.value)
  if (isVersion2) {
    const scheme = list(schemes).includes("http") && !list(schemes).includes("https") ? "http" : "https"
    return `${host ? `${scheme}://${host}` : ""}${text(basePath)}`
  }
  const servers = [part, pathItem, description].map((it) => list(fields(it.value).servers)).find((it) => it.length > 0)
  const urls = (servers ?? [])
    .map(fields)
    .map(({ url, variables }) =>
      text(url).replace(/\{([^{}]+)\}/g, (_, name) => text(fields(fields(variables)[name]).default ?? name))
    )
  const url = urls.find((it) => /\/\/(localhost|127\.0\.0\.1)\b/.test(it)) ?? urls[0] ?? ""
  if (/^(https?:|\/|$)/.test(url)) return url
  return /^[\w-]+(\.[\w-]+|:\d+)/.test(url) ? `https://${url}` : `/${url.replace(/^\.\/?/, "")}`
}

/** One request with the required parameters and those that have an example, and a check of its response. */
export const convertOperation = (operation: Operation): { readonly test: StepTest; readonly losses: Array<Loss> } => {
  const { references, part, method, isVersion2 } = operation
  const title = `${method} ${operation.path}`
  const failuresBefore = references.failures.length
  const pairs: Record<string, Array<readonly [string, string]>> = { query: [], header: [], cookie: [] }
  const variables: Record<string, unknown> = {}
  const inPath = new Map<string, string>()
  for (const holder of parametersOf(operation)) {
    const parameter = fields(holder.value)
    const [name, place] = [text(parameter.name), text(parameter.in)]
    const example = givenExample(holder, references) ?? fields(parameter.schema).example
    if (/^(body|formData|)$/.test(place) || !(place === "path" || parameter.required || example !== undefined)) continue
    const media = children(child(holder, "content"))[0]?.[1]
    const value = media ? text(exampleOf(media, references)) : (exampleOf(holder, references) ?? "string")
    if (place === "path" && typeof value !== "object" && !/label|matrix/.test(text(parameter.style))) {
      // The samplers' 0 is seldom an id that exists.
      variables[variableName(name)] = value === 0 && example === undefined ? 1 : escapeJson(value)
      inPath.set(name, `{{${variableName(name)}}}`)
    } else if (place === "path") inPath.set(name, asText(name, value, parameter, encodeURIComponent))
    else if (place === "header") pairs.header?.push([name, escapeTemplate(asText(name, value, parameter))])
    else if (place === "query" || place === "cookie")
      pairs[place]?.push(...escapeJson(asPairs(name, value, parameter, isVersion2)))
    else throw new Error(`the parameter "${name}" is not in the path, query, header or cookie`)
  }

  let auth: HttpStep["auth"]
  const credentials = operationSecurity(operation)
  for (const it of credentials ?? [])
    if ("auth" in it) auth = it.auth
    else {
      const others = pairs[it.in]?.filter(([name]) => name.toLowerCase() !== it.name.toLowerCase()) ?? []
      pairs[it.in] = [...others, [it.name, it.value]]
    }
  const { type, body } = operationBody(operation)
  const { check, isRedirect, accept, leftOut } = responseCheck(operation)
  const headers = [
    ...(accept ? [["Accept", accept] as const] : []),
    ...(pairs.header ?? []),
    ...(pairs.cookie ?? []).map((pair) => ["Cookie", pair.join("=")] as const)
  ]
  const path = operation.path
    .replace(/#.*/, "")
    .replace(/\{([^{}]+)\}/g, (_, name) => inPath.get(name) ?? `{{${variableName(name)}}}`)
  const request: Step = {
    action: "http",
    method: method === "GET" ? undefined : method,
    url: serverOf(operation).replace(/\/$/, "") + path,
    query: unlessEmpty(byName(pairs.query ?? [])),
    headers: unlessEmpty(withContentType(headers, body, type)),
    auth,
    ...body,
    followRedirects: isRedirect ? false : undefined,
    expect: check
  }

  const loss = (reason: string) => ({ source: sourceOf(part), reason: `${title}: ${reason}` })
  const failures = new Map(references.failures.slice(failuresBefore).map((it) => [it.reason, it]))
  const stuck = [...failures.values(), ...(credentials ? [] : [loss("a step cannot send any of its security schemes")])]
  const { summary, operationId, tags, deprecated, callbacks } = fields(part.value)
  return {
    test: {
      name: title,
      description: text(summary ?? operationId) || undefined,
      tags: unlessEmpty([...list(tags).map((tag) => slug(text(tag))), ...(deprecated ? ["deprecated"] : [])]),
      variables: unlessEmpty(variables),
      steps: [request, ...stuck.map((it) => ({ action: "unconverted" as const, ...it }))]
    },
    losses: [
      ...(leftOut.length > 0 ? [loss(`the check of its response leaves out ${leftOut.join(", ")}`)] : []),
      ...Object.keys(fields(callbacks)).map((name) => loss(`the callback ${name} is a request that the API sends`))
    ]
  }
}
