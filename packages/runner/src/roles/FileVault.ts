import { hash, randomBytes } from "node:crypto"
import { existsSync } from "node:fs"
import { mkdir, readdir, readFile, rm } from "node:fs/promises"
import { join, resolve } from "node:path"
import { userFolder } from "@vera/catalog"
import { VeraError } from "@vera/core"
import { Role, type RoleSummary, type Vault } from "@vera/core/steps"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import lockfile from "proper-lockfile"
import writeAtomically from "write-file-atomic"
import { seal, sealKeyLength, unseal } from "./seal.ts"

export interface FileVaultOptions {
  /** Tells this project from the others on the machine, as the path of its folder does. */
  readonly project: string
  /** The environment's name. */
  readonly environment?: string | undefined
  /** By default `VERA_HOME`, or `~/.vera`. */
  readonly home?: string | undefined
  /** Where secrets are looked up. By default, the process's environment variables. */
  readonly secrets?: Readonly<Record<string, string | undefined>> | undefined
}

const extension = ".role"
const ownerOnly = { folder: { recursive: true, mode: 0o700 }, file: { mode: 0o600 } } as const
const decodeRole = Schema.decodeUnknownOption(Schema.parseJson(Role))

/** A name as hexadecimal, which is safe on every file system, and keeps `Admin` apart from `admin`. */
const fileName = (name: string) => Buffer.from(name).toString("hex") + extension

export const summarizeRole = ({ name, capturedAtMs, login }: Role): RoleSummary => ({
  name,
  capturedAtMs,
  canLogIn: login !== undefined
})

/** The roles of one project and environment, each encrypted in a file that only its owner can read. */
export const FileVault = (options: FileVaultOptions): Vault["Type"] => {
  const home = resolve(options.home ?? userFolder())
  const place = JSON.stringify([options.project, options.environment ?? null])
  const folder = join(home, "roles", hash("sha256", place).slice(0, 24))
  const keyFile = join(home, "key")
  const pathOf = (name: string) => join(folder, fileName(name))

  const io = <A>(action: () => Promise<A>) =>
    Effect.tryPromise({
      try: action,
      catch: (cause) =>
        new VeraError({
          code: "store_unavailable",
          message: `Cannot use the roles in ${home} (${cause}). Set VERA_HOME to a folder that you can write.`,
          cause
        })
    })

  const lock = (path: string) =>
    Effect.acquireRelease(
      io(async () => {
        await mkdir(folder, ownerOnly.folder)
        return lockfile.lock(path, { realpath: false, onCompromised: () => {} })
      }),
      (release) => Effect.ignore(Effect.tryPromise(release))
    ).pipe(
      Effect.retry({
        while: ({ cause }) => cause instanceof Error && "code" in cause && cause.code === "ELOCKED",
        schedule: Schedule.spaced(50)
      }),
      Effect.asVoid
    )

  const readKey = io(async () => (existsSync(keyFile) ? readFile(keyFile) : Buffer.alloc(0)))
  const ensureKey = Effect.gen(function* () {
    yield* lock(keyFile)
    const key = yield* readKey
    if (key.length === sealKeyLength) return key
    if (key.length > 0)
      return yield* new VeraError({
        code: "store_unavailable",
        message: `The key in ${keyFile} is damaged. Restore it, or delete it and capture your roles again.`
      })
    const fresh = randomBytes(sealKeyLength)
    yield* io(() => writeAtomically(keyFile, fresh, ownerOnly.file))
    return fresh
  }).pipe(Effect.scoped)

  const role = (name: string) =>
    Effect.gen(function* () {
      if (!existsSync(pathOf(name))) return undefined
      const opened = unseal(yield* readKey, place + name, yield* io(() => readFile(pathOf(name))))
      const found = "text" in opened ? decodeRole(opened.text) : Option.none()
      if (Option.isSome(found)) return found.value
      const message =
        "problem" in opened && opened.problem === "unreadable"
          ? `The role "${name}" cannot be decrypted: its file or ${keyFile} has changed. Capture it again, or run "vera-agent role remove ${name}".`
          : `The role "${name}" was saved by a newer Vera. Upgrade Vera, or capture it again.`
      return yield* new VeraError({ code: "role_invalid", message })
    })

  const names = io(async () =>
    (existsSync(folder) ? await readdir(folder) : [])
      .filter((file) => file.endsWith(extension))
      .map((file) => `${Buffer.from(file.slice(0, -extension.length), "hex")}`)
      .sort()
  )
  // A role that cannot be opened is still listed, so that it can be removed.
  const summary = (name: string) =>
    role(name).pipe(
      Effect.flatMap(Effect.fromNullable),
      Effect.map(summarizeRole),
      Effect.orElseSucceed(() => ({ name, capturedAtMs: 0, canLogIn: false }))
    )

  return {
    roles: Effect.flatMap(names, Effect.forEach(summary)),
    role,
    saveRole: (it) =>
      Effect.flatMap(ensureKey, (key) =>
        io(() => writeAtomically(pathOf(it.name), seal(key, place + it.name, JSON.stringify(it)), ownerOnly.file))
      ),
    removeRole: (name) =>
      io(async () => {
        const existed = existsSync(pathOf(name))
        if (existed) await rm(pathOf(name), { force: true })
        return existed
      }),
    lockRole: (name) => lock(pathOf(name)),
    secrets: (wanted) =>
      Effect.sync(() => {
        const source = options.secrets ?? process.env
        return Object.fromEntries(wanted.flatMap((name) => (source[name] ? [[name, source[name]]] : [])))
      })
  }
}
