import { decodeDocument, listProblems, parseJson, readDocument } from "@vera/catalog"
import { VeraError } from "@vera/core"
import { Session } from "@vera/core/steps"
import * as Either from "effect/Either"
import { ArrayFormatter } from "effect/ParseResult"
import * as Schema from "effect/Schema"

const orElse = <A, I>(schema: Schema.Schema<A, I>, value: A) => Schema.optionalWith(schema, { default: () => value })

const Cookie = Session.fields.cookies.value
const Place = Session.fields.origins.value

/** Playwright fills in what a file leaves out, and passes over what it does not know. */
const StorageState = Schema.Struct({
  cookies: orElse(
    Schema.Array(
      Schema.Struct({
        ...Cookie.fields,
        path: orElse(Schema.String, "/"),
        expires: orElse(Schema.Number, -1),
        httpOnly: orElse(Schema.Boolean, false),
        secure: orElse(Schema.Boolean, false),
        sameSite: orElse(Cookie.fields.sameSite, "Lax")
      })
    ),
    []
  ),
  origins: orElse(
    Schema.Array(
      Schema.Struct({
        ...Place.fields,
        origin: Schema.String.pipe(Schema.filter((it) => /^https?:/.test(it) && URL.parse(it)?.origin === it)),
        localStorage: orElse(Place.fields.localStorage, [])
      })
    ),
    []
  )
})

/** The session in a Playwright storage-state file, which must hold something for `baseUrl`. No message quotes a value. */
export const readStorageState = (path: string, name: string, baseUrl: string): Either.Either<Session, VeraError> =>
  Either.gen(function* () {
    const invalid = (message: string) => new VeraError({ code: "role_invalid", message })
    const document = readDocument(path, name, parseJson)
    const { value, problems } = decodeDocument(Schema.Unknown, document)
    if (problems.length > 0) return yield* Either.left(invalid(listProblems(document, problems).join("\n")))
    const session = yield* Either.mapLeft(Schema.decodeUnknownEither(StorageState)(value), (error) => {
      const place = ArrayFormatter.formatErrorSync(error)[0]?.path.join(".")
      const what = place ? `: "${place}" is missing or wrong` : ""
      return invalid(`${name} is not a Playwright storage state${what}. Write one with context.storageState({ path }).`)
    })
    const { hostname, origin } = new URL(baseUrl)
    const domains = session.cookies.map((it) => it.domain.replace(/^\./, ""))
    const fits =
      domains.some(
        (it) => `.${hostname}`.endsWith(`.${it}`) || it.endsWith(hostname.replace(/^[^.]*(?=\..*\.)/, ""))
      ) || session.origins.some((it) => it.origin === origin)
    if (fits) return session
    const others = [...new Set([...domains, ...session.origins.map((it) => it.origin)])].slice(0, 5).join(", ")
    const advice = others ? `It is for ${others}.` : "Nobody was logged in when it was written."
    return yield* Either.left(invalid(`${name} holds no cookie or storage for ${origin}. ${advice}`))
  })
