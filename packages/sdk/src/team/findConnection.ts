import { VeraError } from "@vera/core"
import type { Config } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { serverUrl } from "./serverUrl.ts"
import { readTokens, type Tokens } from "./tokenFile.ts"

export type TokenName = keyof Tokens

/** What the user named outright. */
export interface Given {
  readonly url?: string | undefined
  readonly token?: string | undefined
}

const species = {
  token: { noun: "API token", prefix: "vera_", variable: "VERA_TOKEN", command: "init" },
  agentToken: { noun: "agent token", prefix: "vera_agent_", variable: "VERA_AGENT_TOKEN", command: "login" }
} as const

export const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined

const findUrl = (name: TokenName, config: Config, given: Given) =>
  Effect.gen(function* () {
    const sources = [
      [given.url, "--url"],
      [variable("VERA_API_URL"), "VERA_API_URL"],
      [config.url, 'The "url" of .vera/config.json']
    ] as const
    for (const [text, source] of sources) if (text !== undefined) return yield* serverUrl(text, source)
    const known = Object.entries(yield* readTokens).flatMap(([url, tokens]) => (tokens[name] ? url : []))
    // An agent belongs to a machine, where a repository belongs to one server in particular.
    if (name === "agentToken" && known[0] && known.length === 1) return yield* serverUrl(known[0], "The stored URL")
    const { command, prefix } = species[name]
    return yield* new VeraError({
      code: "server_missing",
      message: `No Vera server is named here. Run "vera-agent ${command} --url <url> --token ${prefix}…", or set VERA_API_URL.`
    })
  })

/** A variable's token is for the server that the variables name. If they name none, only a typed `--url` gets it. */
const isMeantFor = (url: string, given: Given) => {
  const named = variable("VERA_API_URL") ?? variable("VERA_MCP_URL")
  return named === undefined ? given.url !== undefined : Either.getOrUndefined(serverUrl(named, "")) === url
}

/** The server, and the token of one species that may be sent to it. Whoever wrote `config` cannot redirect a token. */
export const findConnection = (
  name: TokenName,
  config: Config,
  given: Given = {}
): Effect.Effect<{ readonly url: string; readonly token: string }, VeraError> =>
  Effect.gen(function* () {
    const { noun, prefix, command, variable: holder } = species[name]
    const missing = (message: string) => new VeraError({ code: "token_missing", message })
    if (given.token !== undefined && given.url === undefined && !variable("VERA_API_URL"))
      return yield* new VeraError({ code: "usage", message: "--token needs --url, which says whose token it is." })
    const url = yield* findUrl(name, config, given)
    const token =
      given.token?.trim() ?? (isMeantFor(url, given) ? variable(holder) : undefined) ?? (yield* readTokens)[url]?.[name]
    const advice = `"vera-agent ${command} --url ${url} --token ${prefix}…"`
    if (!token)
      return yield* missing(
        variable(holder)
          ? `${holder} goes only to the server that VERA_API_URL names, so it was not sent to ${url}. If it is that server's, set VERA_API_URL, or run ${advice}.`
          : `There is no ${noun} for ${url}. Run ${advice}, or set VERA_API_URL and ${holder}.`
      )
    if (!token.startsWith("vera_")) return yield* missing(`That is no Vera token: an ${noun} starts with ${prefix}.`)
    const found = token.startsWith(species.agentToken.prefix) ? species.agentToken : species.token
    if (found !== species[name])
      return yield* missing(
        `This needs an ${noun} (${prefix}…), and was given an ${found.noun} (${found.prefix}…), which is for "vera-agent ${found.command}" and ${found.variable}.`
      )
    return { url, token }
  })
