import * as Schema from "effect/Schema"

/** From the fewest rights to the most. */
export const memberRoles = ["viewer", "member", "admin", "owner"] as const
export const MemberRole = Schema.Literal(...memberRoles)
export type MemberRole = typeof MemberRole.Type

export const isAtLeast = (role: MemberRole, least: MemberRole) =>
  memberRoles.indexOf(role) >= memberRoles.indexOf(least)

/**
 * Who may call a route. A member's role is the least that will do, and `agent` is an agent token alone. The last three
 * are outside any workspace: anybody, anybody who is signed in, and a signed-in platform admin.
 */
export type Access = MemberRole | "agent" | "public" | "user" | "platform"

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE"

export const apiPrefix = "/api/v1"
export const defaultMaxBodyBytes = 2 ** 20

interface Traits {
  /** No token will do: only a person who is signed in. */
  readonly needsSession: boolean
  /** An agent token will do as well. */
  readonly allowsAgents: boolean
  /** It works in a workspace that has yet to pick a plan. */
  readonly worksWithoutPlan: boolean
  /** Success is written to the audit log. By default, all but GET. */
  readonly isAudited: boolean
  /** It runs in one transaction, so it must not wait on anything slow. By default, all but GET and uploads. */
  readonly isAtomic: boolean
  /** A call with an API token adds a usage counter. Polls on a timer do not. */
  readonly isCounted: boolean
  readonly maxBodyBytes: number
}

const placeFields = (method: Method, path: string, fields: Schema.Struct.Fields) => {
  const inPath = path.match(/(?<=:)\w+/g)?.slice() ?? []
  const others = Object.keys(fields).filter((key) => key !== "content" && !inPath.includes(key))
  const isUpload = "content" in fields
  const hasJsonBody = !isUpload && method !== "GET" && method !== "DELETE"
  return { inPath, inQuery: hasJsonBody ? [] : others, inBody: hasJsonBody ? others : [], isUpload, hasJsonBody }
}

/**
 * One operation of the API. Its input is one flat object: the fields that the path names go there, and the others in
 * the JSON body, or in the query for GET, DELETE and uploads.
 */
// biome-ignore lint/suspicious/noExplicitAny: schemas are invariant, so only `any` stands for every route
export interface Route<Input = any, Output = any, Who extends Access = Access> extends Traits {
  /** Such as `projects.create`: the operation's id, and its action in the audit log and the usage counters. */
  readonly name: string
  readonly method: Method
  /** Below `apiPrefix`. */
  readonly path: string
  readonly summary: string
  readonly access: Who
  readonly fields: Schema.Struct.Fields
  /** Where each of the fields travels. */
  readonly places: ReturnType<typeof placeFields>
  readonly input: Schema.Schema<Input, unknown>
  readonly output: Schema.Schema<Output, unknown>
  /** Input that the route accepts, for fields whose schema cannot tell. Tests made from the contract send it. */
  readonly example: Readonly<Record<string, unknown>>
}

export type InputOf<R extends Route> = R["input"]["Type"]
export type OutputOf<R extends Route> = R["output"]["Type"]
export type Routes = Readonly<Record<string, Route>>

/** `line` is the method and path, such as `GET /projects/:projectId`. Without an `output`, it answers 204. */
export const route = <
  const Who extends Access,
  Fields extends Schema.Struct.Fields = Record<never, never>,
  Output extends Schema.Schema.AnyNoContext = typeof Schema.Void
>(
  line: `${Method} /${string}`,
  summary: string,
  {
    input,
    output,
    ...rest
  }: Partial<Traits & Pick<Route, "example">> & { access: Who; input?: Fields; output?: Output }
): Route<Schema.Simplify<Schema.Struct.Type<Fields>>, Output["Type"], Who> => {
  const [method, path] = line.split(" ") as [Method, string]
  const fields = input ?? {}
  return {
    name: "",
    method,
    path,
    summary,
    fields,
    places: placeFields(method, path, fields),
    input: Schema.make(Schema.Struct(fields).ast),
    output: Schema.make((output ?? Schema.Void).ast),
    example: {},
    needsSession: false,
    allowsAgents: false,
    worksWithoutPlan: false,
    isAudited: method !== "GET",
    isAtomic: method !== "GET" && !("content" in fields),
    isCounted: true,
    maxBodyBytes: defaultMaxBodyBytes,
    ...rest
  }
}

/** Names each route after its group and key. */
export const nameRoutes = <Groups extends Readonly<Record<string, Routes>>>(groups: Groups): Groups =>
  Object.fromEntries(
    Object.entries(groups).map(([group, routes]) => [
      group,
      Object.fromEntries(Object.entries(routes).map(([key, it]) => [key, { ...it, name: `${group}.${key}` }]))
    ])
  ) as Groups
