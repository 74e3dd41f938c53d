import { allRoutes, apiPrefix, Content, ErrorBody, type Route } from "@vera/sdk/api"
import * as JSONSchema from "effect/JSONSchema"
import * as Schema from "effect/Schema"
import type { AST } from "effect/SchemaAST"
import * as Struct from "effect/Struct"
import manifest from "../../package.json" with { type: "json" }

const binary = { "application/octet-stream": { schema: { type: "string", format: "binary" } } }

const securityOf = ({ access, needsSession }: Route) => {
  if (access === "public") return []
  if (access === "agent") return [{ token: [] }]
  return needsSession || access === "user" || access === "platform"
    ? [{ session: [] }]
    : [{ token: [] }, { session: [] }]
}

const describeAccess = ({ access, needsSession, allowsAgents }: Route) => {
  const others = { public: "anybody", user: "anybody signed in", platform: "a platform admin", agent: "an agent token" }
  const who = Reflect.get(others, access) ?? `the role ${access}${access === "owner" ? "" : " or higher"}`
  return `For ${who}${needsSession ? ", signed in" : ""}${allowsAgents ? ", or an agent token" : ""}.`
}

export const openApi = () => {
  const definitions = {}
  const schemaOf = (ast: AST) =>
    JSONSchema.fromAST(ast, { definitions, definitionPath: "#/components/schemas/", target: "openApi3.1" })
  const json = (ast: AST) => ({ "application/json": { schema: schemaOf(ast) } })

  const operationOf = (route: Route) => {
    const { inPath, inQuery, inBody, isUpload } = route.places
    const partOf = (keys: ReadonlyArray<string>) =>
      Schema.Struct(Struct.pick(route.fields, ...keys) as Schema.Struct.Fields).ast
    const parameters = (place: string, keys: ReadonlyArray<string>) => {
      const { properties, required = [] } = Object(schemaOf(partOf(keys)))
      return keys.map((name) => ({ name, in: place, required: required.includes(name), schema: properties[name] }))
    }
    const body = isUpload ? binary : inBody.length > 0 ? json(partOf(inBody)) : undefined
    const { ast } = route.output
    return {
      operationId: route.name,
      tags: route.name.split(".", 1),
      summary: route.summary,
      description: `${describeAccess(route)}${body ? ` The body is at most ${route.maxBodyBytes / 1024} KiB.` : ""}`,
      security: securityOf(route),
      parameters: [...parameters("path", inPath), ...parameters("query", inQuery)],
      requestBody: body && { required: true, content: body },
      responses: {
        ...(ast === Schema.Void.ast
          ? { 204: { description: "Done" } }
          : { 200: { description: "Done", content: ast === Content.ast ? binary : json(ast) } }),
        default: { description: "Refused", content: json(ErrorBody.ast) }
      }
    }
  }

  const paths: Record<string, object> = {}
  for (const route of allRoutes) {
    const path = apiPrefix + route.path.replace(/:(\w+)/g, "{$1}")
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route) }
  }
  const securitySchemes = {
    token: { type: "http", scheme: "bearer" },
    session: { type: "apiKey", in: "cookie", name: "vera_session" }
  }
  const document = {
    openapi: "3.1.0",
    info: { title: "Vera", version: manifest.version },
    paths,
    components: { schemas: definitions, securitySchemes }
  }
  // Effect gives each schema of "anything" the same $id, which a document may hold only once.
  return JSON.stringify(document, (key, value) => (key === "$id" ? undefined : value))
}
