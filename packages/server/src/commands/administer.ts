import { existsSync } from "node:fs"
import { join, resolve } from "node:path"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schedule from "effect/Schedule"
import { restoreBackup } from "../backup/restoreBackup.ts"
import { databaseOf } from "../database/databaseOf.ts"
import { migrate } from "../database/migrate.ts"
import { Prepared } from "../database/Prepared.ts"
import { decodeSettings, misconfigured, Settings } from "../settings/Settings.ts"
import { rotateKey } from "../vault/rotateKey.ts"
import { handOver } from "./control.ts"
import { runCommand, settingsWith } from "./runCommand.ts"
import { runTask, type Task } from "./tasks.ts"

interface Flags {
  readonly dataDir?: string
  readonly json?: boolean
}

const isInUse = (error: unknown): error is VeraError => error instanceof VeraError && error.code === "data_dir_in_use"

const hasDatabase = ({ databaseUrl, dataDir }: Settings["Type"]) => databaseUrl || existsSync(join(dataDir, "database"))

const noDatabase = ({ dataDir }: Settings["Type"]) =>
  misconfigured(`There is no database in ${dataDir}. Give the server's --data-dir or DATABASE_URL.`)

const command = (
  { json = false, dataDir }: Flags,
  work: (settings: Settings["Type"]) => Effect.Effect<object, unknown, Settings>
) =>
  runCommand(
    Effect.gen(function* () {
      const settings = yield* decodeSettings({ ...settingsWith(dataDir ? { dataDir } : {}), mode: "all" })
      const result = yield* Effect.provideService(work(settings), Settings, settings)
      const lines = Object.entries(result).map(([name, value]) => `${name.padEnd(12)} ${value}`)
      console.log(json ? JSON.stringify(result) : lines.join("\n"))
    }),
    { json }
  )

export const administer = (task: Task, flags: Flags) =>
  command(flags, (settings) => {
    const { dataDir } = settings
    if (task.task !== "bootstrap" && !hasDatabase(settings)) return noDatabase(settings)
    // A backup changes nothing, so that one taken with a new version before an upgrade still fits the old.
    const prepared = task.task === "bootstrap" ? Prepared : Layer.empty
    return runTask(task).pipe(
      Effect.provide(Layer.provideMerge(prepared, databaseOf(settings))),
      Effect.catchIf(isInUse, (error) => handOver(dataDir, task, error)),
      // The holder of the lock may be a server that is still starting, or another command.
      Effect.retry({ while: isInUse, schedule: Schedule.upTo(Schedule.spaced("250 millis"), "30 seconds") })
    )
  })

export const rotate = (flags: Flags) =>
  command(flags, (settings) =>
    hasDatabase(settings)
      ? Effect.provide(
          Effect.zipRight(migrate(), rotateKey(process.env.VERA_NEW_VAULT_KEY?.trim() || undefined)),
          databaseOf(settings)
        ).pipe(
          Effect.catchIf(
            isInUse,
            ({ code }) => new VeraError({ code, message: `A vera-server is using ${settings.dataDir}. Stop it first.` })
          )
        )
      : noDatabase(settings)
  )

export const restore = (file: string, flags: Flags) =>
  command(flags, (settings) =>
    existsSync(file)
      ? Effect.provide(restoreBackup(resolve(file)), databaseOf(settings))
      : new VeraError({ code: "usage", message: `There is no file ${file}.` })
  )
