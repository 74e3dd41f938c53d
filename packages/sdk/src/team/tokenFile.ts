import { existsSync, mkdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { userFolder } from "@vera/catalog"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import writeAtomically from "write-file-atomic"

const Tokens = Schema.Struct({ token: Schema.optional(Schema.String), agentToken: Schema.optional(Schema.String) })
export type Tokens = typeof Tokens.Type

const TokenFile = Schema.Struct({
  version: Schema.Literal(1),
  servers: Schema.Record({ key: Schema.String, value: Tokens })
})
const Newer = Schema.Struct({ version: Schema.Number.pipe(Schema.greaterThan(1)) })

export const tokenFile = (): string => join(userFolder(), "cli.json")

const unusable = (cause: unknown) =>
  new VeraError({
    code: "store_unavailable",
    message: `Cannot use ${tokenFile()} (${cause}). Set VERA_HOME to a folder that you can write.`
  })

/** By server URL. No message quotes the file, since it holds tokens. */
export const readTokens: Effect.Effect<Readonly<Record<string, Tokens>>, VeraError> = Effect.gen(function* () {
  const path = tokenFile()
  if (!existsSync(path)) return {}
  const text = yield* Effect.try({ try: () => new TextDecoder().decode(readFileSync(path)), catch: unusable })
  const content = Schema.decodeUnknownOption(Schema.parseJson(Schema.Union(TokenFile, Newer)))(text)
  if (content._tag === "Some" && "servers" in content.value) return content.value.servers
  return yield* new VeraError({
    code: content._tag === "Some" ? "store_too_new" : "config_invalid",
    message:
      content._tag === "Some"
        ? `${path} was written by a newer Vera. Upgrade vera-agent.`
        : `${path} is damaged. Mend it, or delete it and run "vera-agent init" and "vera-agent login" again.`
  })
})

/** Adds to what is kept for one server, in a file that only its owner can read. */
export const saveTokens = (url: string, tokens: Tokens): Effect.Effect<void, VeraError> =>
  Effect.gen(function* () {
    const [path, ignore] = [tokenFile(), join(userFolder(), ".gitignore")]
    const lock = async () => {
      mkdirSync(userFolder(), { recursive: true, mode: 0o700 })
      // A home folder may itself be a repository.
      if (!existsSync(ignore)) writeAtomically.sync(ignore, "/.gitignore\n/cli.json*\n/key\n/roles/*/*.role\n")
      const retries = { retries: 150, factor: 1, minTimeout: 100 }
      const { default: lockfile } = await import("proper-lockfile")
      return lockfile.lock(path, { realpath: false, retries, onCompromised: () => {} })
    }
    yield* Effect.acquireRelease(Effect.tryPromise({ try: lock, catch: unusable }), (release) =>
      Effect.ignore(Effect.tryPromise(release))
    )
    const servers = yield* readTokens
    const content = { version: 1, servers: { ...servers, [url]: { ...servers[url], ...tokens } } }
    yield* Effect.try({
      try: () => writeAtomically.sync(path, `${JSON.stringify(content, null, 2)}\n`, { mode: 0o600 }),
      catch: unusable
    })
  }).pipe(Effect.scoped)
