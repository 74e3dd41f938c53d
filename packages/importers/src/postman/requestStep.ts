import { isOwnPath } from "@vera/catalog"
import { escapeTemplate } from "@vera/core/steps"
import { type Body, exactJson, type HttpStep, type Multipart, withContentType } from "../request/requestBody.ts"
import { byName, type Fields, fields, list, text, unlessEmpty } from "../source/loose.ts"
import type { Variables } from "./Variables.ts"

export interface RequestSetting {
  readonly variables: Variables
  /** Its own, or that of the nearest folder above it. */
  readonly auth: Fields
  readonly behaviour: Fields
  /** Headers that a script added, as a step's texts. */
  readonly added?: ReadonlyMap<string, string>
  /** A script made the request, so its texts are a step's already. */
  readonly isFilled?: boolean
  /** The content of a file that the collection names, or undefined. */
  readonly readFile: (path: string) => Buffer | undefined
}

const enabled = (value: unknown) =>
  list(value)
    .map(fields)
    .filter((it) => !it.disabled && it.enabled !== false)

/** A request's URL as one text, without its disabled parameters. */
const urlOf = (url: unknown): string => {
  if (typeof url === "string") return url
  const { raw, protocol, auth, host, port, path, query, variable } = fields(url)
  const joined = (parts: unknown, by: string) =>
    [parts ?? []]
      .flat()
      .map((it) => text(fields(it).value ?? it))
      .join(by)
  const { user, password } = fields(auth)
  const search = enabled(query).map(({ key, value }) => {
    const safe = (it: unknown) => text(it).replace(/[&#]/g, encodeURIComponent)
    return value === null || value === undefined ? safe(key) : `${safe(key)}=${safe(value)}`
  })
  const whole = host
    ? [
        protocol ? `${protocol}://` : "",
        user ? `${user}:${text(password)}@` : "",
        joined(host, "."),
        port ? `:${port}` : "",
        path ? `/${joined(path, "/").replace(/^\//, typeof path === "string" ? "" : "/")}` : "",
        search.length > 0 ? `?${search.join("&")}` : ""
      ].join("")
    : text(raw)
  const values = new Map(enabled(variable).map((it) => [text(it.key ?? it.id), text(it.value)]))
  return whole.replace(/(?<=\/):([A-Za-z_][\w-]*)/g, (all, name) =>
    values.has(name) ? values.get(name) || `{{${name}}}` : all
  )
}

const filler =
  ({ variables, isFilled }: RequestSetting) =>
  (value: unknown) =>
    isFilled ? text(value) : variables.fill(text(value))

const rawTypes: Readonly<Record<string, string>> = {
  ...{ json: "application/json", xml: "application/xml", html: "text/html", javascript: "application/javascript" }
}

const bodyOf = (given: Fields, setting: RequestSetting): { body: Body; type?: string } => {
  const { variables, readFile } = setting
  const fill = filler(setting)
  const fileAt = (src: unknown) => {
    const path = text([src].flat()[0])
    const content = path && isOwnPath(path) ? readFile(path) : undefined
    if (!content)
      variables.problems.push(`The file "${path.replace(/.*[/\\]/, "")}" is not beside the collection, or is over 1 MB`)
    return { name: path.replace(/.*[/\\]/, ""), content: content ?? Buffer.alloc(0) }
  }
  const { mode } = given
  if (mode === "urlencoded")
    return {
      body: { form: unlessEmpty(byName(enabled(given.urlencoded).map((it) => [fill(it.key), fill(it.value)]))) }
    }
  if (mode === "formdata") {
    const toPart = (it: Fields): Multipart[string] => {
      if (it.type !== "file") return fill(it.value)
      const { name, content } = fileAt(it.src)
      return { file: { name, contentType: text(it.contentType) || undefined, base64: content.toString("base64") } }
    }
    // Postman sends nothing for a file that was never chosen.
    const parts = enabled(given.formdata).filter((it) => it.type !== "file" || text([it.src].flat()[0]))
    const multipart = Object.fromEntries(parts.map((it) => [fill(it.key), toPart(it)]))
    if (Object.keys(multipart).length < parts.length || parts.some((it) => list(it.src).length > 1))
      variables.problems.push("Its form data repeats a name")
    return { body: { multipart: unlessEmpty(multipart) } }
  }
  if (mode === "file") {
    const { src, content } = fields(given.file)
    const body = src ? fileAt(src).content.toString() : text(content)
    if (/[\0\uFFFD]/.test(body)) variables.problems.push("Its body is a binary file")
    return { body: { body: escapeTemplate(body) || undefined } }
  }
  const { query, variables: values, operationName } = fields(given.graphql)
  const graphql = `${JSON.stringify({ query: text(query), operationName }).slice(0, -1)}${text(values).trim() ? `,"variables":${text(values)}` : ""}}`
  const raw = mode === "graphql" ? graphql : mode === "raw" ? text(given.raw) : ""
  const language = mode === "graphql" ? "json" : text(fields(fields(given.options).raw).language)
  // Postman drops the comments in JSON.
  const body = fill(language === "json" ? raw.replace(/("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\//g, "$1") : raw)
  const type = rawTypes[language] ?? "text/plain"
  // Between quotes a value is text, but as `json` a placeholder that stands alone would keep its value's type.
  const keepsType = [...raw.matchAll(/"\{\{([^{}]+)\}\}"/g)].some(
    ([, name = ""]) => variables.written.has(name) || name.startsWith("$")
  )
  const json = /^\s*[[{]/.test(body) && !keepsType ? exactJson(body) : undefined
  return { body: json === undefined ? { body: body || undefined } : { json }, type }
}

const authOf = (setting: RequestSetting): Pick<HttpStep, "auth" | "headers" | "query"> => {
  const { auth, variables } = setting
  const type = text(auth.type)
  const given = auth[type]
  // Version 2.1 lists what 2.0 keeps in an object.
  const values = Array.isArray(given)
    ? Object.fromEntries(given.map(fields).map((it) => [it.key, it.value]))
    : fields(given)
  const get = (key: string) => filler(setting)(values[key])
  if (type === "basic") return { auth: { username: get("username"), password: get("password") } }
  if (type === "bearer") return { headers: get("token") ? { Authorization: `Bearer ${get("token")}` } : {} }
  if (type === "apikey") {
    const pair = { [get("key")]: variables.credential(text(values.value), get("key")) }
    return values.in === "query" ? { query: pair } : { headers: pair }
  }
  if (type === "oauth2") {
    const token = get("accessToken") || "{{secret.ACCESS_TOKEN}}"
    if (values.addTokenTo === "queryParams") return { query: { access_token: token } }
    return { headers: { Authorization: `${get("headerPrefix").trim() || "Bearer"} ${token}` } }
  }
  if (type && type !== "noauth") variables.problems.push(`A step cannot send ${type} authentication`)
  return {}
}

/** A request of a collection as a step. What it cannot hold is added to the variables' `problems`. */
export const requestStep = (request: Fields, setting: RequestSetting): HttpStep => {
  const { variables, behaviour } = setting
  const method = text(request.method).trim().toUpperCase() || "GET"
  const url = variables.url(urlOf(request.url))
  const listed =
    typeof request.header === "string"
      ? Array.from(request.header.matchAll(/^([^:/\s]+):\s*(.*)/gm), ([, key, value]) => ({ key, value }))
      : Array.isArray(request.header)
        ? enabled(request.header)
        : Object.entries(fields(request.header)).map(([key, value]) => ({ key, value }))
  const { headers, ...auth } = authOf(setting)
  const added = { ...Object.fromEntries(setting.added ?? []), ...headers }
  const replaced = new Set(Object.keys(added).map((name) => name.toLowerCase()))
  const own = listed
    .filter(({ key }) => key && !replaced.has(text(key).toLowerCase()) && !/^content-length$/i.test(text(key)))
    .map(({ key, value }) => [filler(setting)(key), filler(setting)(value)] as const)
  const isPruned = /^(GET|HEAD|COPY|PURGE|UNLOCK)$/.test(method) && !behaviour.disableBodyPruning
  const { body, type = "" } = bodyOf(isPruned || fields(request.body).disabled ? {} : fields(request.body), setting)
  return {
    action: "http",
    method: method === "GET" ? undefined : method,
    url,
    headers: unlessEmpty(withContentType([...own, ...Object.entries(added)], body, type)),
    ...auth,
    ...body,
    followRedirects: behaviour.followRedirects === false ? false : undefined
  }
}
