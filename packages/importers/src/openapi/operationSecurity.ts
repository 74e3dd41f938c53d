import { constantCase } from "@vera/core/plain"
import { fields, list, text } from "../source/loose.ts"
import type { Operation } from "./Operation.ts"
import { child } from "./References.ts"

export type Credential =
  | { readonly in: string; readonly name: string; readonly value: string }
  | { readonly in: "auth"; readonly auth: { readonly username: string; readonly password: string } }

const credentialOf = (title: string, scheme: unknown): Credential | undefined => {
  const { type, name, in: place, scheme: kind } = fields(scheme)
  const stem = constantCase(title).replace(/^(?![A-Z])/, "API_")
  const secret = (suffix: string) => `{{secret.${stem.includes(suffix) ? stem : `${stem}_${suffix}`}}}`
  if (type === "apiKey")
    return { in: text(place), name: text(name), value: secret(/TOKEN/.test(stem) ? "TOKEN" : "KEY") }
  if (type === "basic" || /^basic$/i.test(text(kind)))
    return { in: "auth", auth: { username: secret("USERNAME"), password: secret("PASSWORD") } }
  const isBearer = type === "oauth2" || type === "openIdConnect" || /^bearer$/i.test(text(kind))
  return isBearer ? { in: "header", name: "Authorization", value: `Bearer ${secret("TOKEN")}` } : undefined
}

/** The credentials of the first way to authorise an operation that a step can send, or undefined if there is none. */
export const operationSecurity = (operation: Operation): ReadonlyArray<Credential> | undefined => {
  const { description, references, part, isVersion2 } = operation
  const schemes = isVersion2
    ? child(description, "securityDefinitions")
    : references.at(child(description, "components"), "securitySchemes")
  const ways = list(fields(part.value).security ?? fields(description.value).security).map((way) =>
    Object.keys(fields(way)).map((title) => credentialOf(title, references.at(schemes, title).value))
  )
  if (ways.length === 0 || ways.some((way) => way.length === 0)) return []
  return ways.find((way): way is Array<Credential> => way.every((it) => it !== undefined))
}
