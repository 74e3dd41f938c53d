import { VeraError } from "@vera/core"
import * as Either from "effect/Either"

/** A name under `localhost` is left to the resolver, which may send it anywhere. */
const staysHere = (url: string): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(URL.parse(url)?.hostname ?? "")

/** A server's address in the one form by which its tokens are kept. `source` says where it was read. */
export const serverUrl = (text: string, source: string): Either.Either<string, VeraError> => {
  const url = URL.parse(text.trim())
  const refuse = (why: string) => Either.left(new VeraError({ code: "config_invalid", message: `${source} ${why}` }))
  if (!url || !/^https?:$/.test(url.protocol))
    return refuse("must be a Vera server's address, such as https://vera.example.com.")
  if (url.username || url.password || url.search || url.hash)
    return refuse("must be the server's address alone, with no user, password, query or fragment.")
  if (url.protocol === "http:" && !staysHere(url.href))
    return refuse(
      `must start with https://, since a token would travel to ${url.host} in clear. Only localhost may use http://.`
    )
  const path = url.pathname
    .split("/")
    .filter(Boolean)
    .join("/")
    .replace(/(^|\/)api\/(v1|mcp)$/, "")
  return Either.right(url.origin + (path && `/${path}`))
}
