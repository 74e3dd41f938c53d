import { isDestructiveAddress, toWords } from "./isDestructive.ts"

export interface Asked {
  readonly method: string
  readonly url: string
  readonly postData?: string | undefined
}

// Not `read`, `list` or `filter` alone: a POST there marks as read, or makes a list or a filter.
const reading =
  /^(batch )?((get|find|fetch|load|search|msearch|query|lookup|suggest|autocomplete|describe)( |$)|(list|count) )/
const isReadingName = (name: string) => reading.test(toWords(name)) && !/ (and|or) /.test(toWords(name))
/** Without it the session would end during the scan. */
const renewal =
  /(auth|session|token|jwt)[\w/.-]{0,40}\/(refresh|renew)\/?$|\/refresh[-_]?token\/?$|^\/(api\/)?(v\d\/)?refresh\/?$/i

const parseJson = (text: string | undefined): unknown => {
  try {
    return JSON.parse(text ?? "")
  } catch {
    return undefined
  }
}

/** Undefined for a text that is no GraphQL document. Only words outside all braces name its operations. */
const isGraphQlQuery = (source: string) => {
  const bare = source.replace(/"""[\s\S]*?"""|"(?:[^"\\]|\\.)*"|#.*/g, " ")
  if (!/^\s*(\{|(query|mutation|subscription|fragment)\b)/.test(bare) || !bare.includes("{")) return undefined
  let depth = 0
  for (const [token] of bare.matchAll(/[{}()]|\w+/g)) {
    if (token === "mutation" && depth === 0) return false
    depth += /[{(]/.test(token) ? 1 : /[})]/.test(token) ? -1 : 0
  }
  return true
}

/** Whether a call of GraphQL or JSON-RPC only reads. Undefined for any other body. */
const callReads = (call: unknown): boolean | undefined => {
  const field = (name: string): unknown => Reflect.get(Object(call), name)
  const [query, operation, method] = [field("query"), field("operationName"), field("method")]
  if (typeof query === "string") return isGraphQlQuery(query)
  // A persisted query shows only its name.
  if (typeof operation === "string") return isReadingName(operation) || operation.endsWith("Query")
  return field("jsonrpc") && typeof method === "string" ? isReadingName(method.replace(/.*[./]/, "")) : undefined
}

/** Whether a request of a page, as far as it shows, changes nothing. */
export const onlyReads = ({ method, url, postData }: Asked): boolean => {
  const { pathname, search, searchParams } = new URL(url)
  if (isDestructiveAddress(pathname + search)) return false
  if (/^(GET|HEAD|OPTIONS)$/.test(method)) return isGraphQlQuery(searchParams.get("query") ?? "") !== false
  if (method !== "POST") return false
  const body = parseJson(postData) ?? (/graphql/i.test(pathname) ? { query: postData } : undefined)
  const calls = [body].flat().map(callReads)
  if (calls.some((it) => it !== undefined)) return calls.every(Boolean)
  const action = pathname.split(/[/.:]/).findLast(Boolean) ?? ""
  return isReadingName(action) || renewal.test(pathname) || /grant_type\W{1,4}refresh_token/.test(url + postData)
}
