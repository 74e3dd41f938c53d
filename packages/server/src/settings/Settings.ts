import { availableParallelism, homedir } from "node:os"
import { join, resolve } from "node:path"
import { VeraError } from "@vera/core"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { AllowedHosts } from "../guard/Allowance.ts"

const whole = (least: number, most: number) => {
  const message = () => ({ message: `must be a whole number from ${least} to ${most}`, override: true })
  return Schema.Union(Schema.Number, Schema.NumberFromString)
    .pipe(Schema.int(), Schema.between(least, most))
    .annotations({ message })
}
const oneOf = <const Words extends readonly [string, string, ...Array<string>]>(...words: Words) =>
  Schema.Literal(...words).annotations({
    message: () => ({ message: `must be ${words.join(" or ")}`, override: true })
  })
const url = (pattern: RegExp, what: string) =>
  Schema.String.pipe(Schema.filter((text) => pattern.test(text) || `must be ${what}`))
const withDefault = <A, I>(schema: Schema.Schema<A, I>, value: NoInfer<A>) =>
  Schema.optionalWith(schema, { default: () => value })

/** Each is also an environment variable: `publicUrl` is `VERA_PUBLIC_URL`. docs/server.md describes them. */
const fields = {
  host: withDefault(Schema.String, "127.0.0.1"),
  port: withDefault(whole(0, 65_535), 4800),
  publicUrl: Schema.optional(
    url(/^https?:\/\/([\w.-]+|\[[\da-f:]+\])(:\d+)?\/?$/i, "an http:// or https:// address with no path")
  ),
  dataDir: withDefault(Schema.String, join(homedir(), ".vera", "server")),
  databaseUrl: Schema.optional(url(/^postgres(ql)?:\/\//, "a postgres:// URL")),
  databaseConnections: withDefault(whole(2, 1000), 10),
  vaultKey: Schema.optional(Schema.String),
  /** What this process does. */
  mode: withDefault(oneOf("all", "api", "worker"), "all"),
  workers: withDefault(whole(0, 256), Math.min(availableParallelism(), 8)),
  leaseSeconds: withDefault(whole(1, 3600), 30),
  allowPrivate: withDefault(AllowedHosts, []),
  /** Who may run steps that are not a saved test. */
  unsavedSteps: withDefault(oneOf("anywhere", "agents"), "anywhere"),
  s3Url: Schema.optional(url(/^s3:\/\/[^/]+/, "an s3://bucket/prefix URL")),
  s3Endpoint: Schema.optional(url(/^https?:\/\/./, "an http:// or https:// URL")),
  retentionDays: withDefault(whole(0, 36_500), 30),
  plansFile: Schema.optional(Schema.String),
  trustedProxies: withDefault(whole(0, 10), 0),
  metricsToken: Schema.optional(Schema.String),
  shutdownSeconds: withDefault(whole(0, 3600), 10),
  logLevel: withDefault(oneOf("debug", "info", "warn", "error", "none"), "info")
}
const AllSettings = Schema.Struct(fields)

export type SettingsInput = typeof AllSettings.Encoded
export class Settings extends Context.Tag("vera/server/Settings")<Settings, typeof AllSettings.Type>() {}

const variableOf = (key: string) =>
  key === "databaseUrl" ? "DATABASE_URL" : `VERA_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`

/** The settings that environment variables give. An empty variable is an absent one. */
export const settingsFrom = (env: Readonly<Record<string, string | undefined>>): SettingsInput =>
  Object.fromEntries(
    Object.keys(fields).flatMap((key) => {
      const value = env[variableOf(key)]?.trim()
      return value ? [[key, value]] : []
    })
  )

export const misconfigured = (message: string, cause?: unknown) =>
  new VeraError({ code: "config_invalid", message, cause })

export const decodeSettings = (input: SettingsInput): Effect.Effect<Settings["Type"], VeraError> =>
  Schema.decode(AllSettings)(input).pipe(
    Effect.mapError((error) => {
      const [issue] = ParseResult.ArrayFormatter.formatErrorSync(error)
      return misconfigured(`${variableOf(String(issue?.path[0]))} ${issue?.message}.`)
    }),
    Effect.filterOrFail(
      ({ mode, databaseUrl }) => mode === "all" || databaseUrl !== undefined,
      () => misconfigured("An API or worker process of its own needs a shared Postgres. Set DATABASE_URL.")
    ),
    Effect.map((it) => ({
      ...it,
      dataDir: resolve(it.dataDir),
      publicUrl: it.publicUrl && new URL(it.publicUrl).origin
    }))
  )

/** Whether anybody but this machine's users is meant to reach the server. */
export const isExposed = ({ host, publicUrl }: Settings["Type"]) =>
  publicUrl !== undefined || !/^(localhost|127(\.\d+){3}|::1)$/.test(host)
