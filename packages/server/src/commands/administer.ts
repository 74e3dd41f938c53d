import * as Effect from "effect/Effect"
import { decodeSettings, Settings } from "../settings/Settings.ts"
import { databaseOf, Prepared } from "../VeraServer.ts"
import { bootstrap } from "../workspace/bootstrap.ts"
import { runCommand, settingsWith } from "./runCommand.ts"

export const bootstrapCommand = ({
  json,
  workspace,
  project,
  ...flags
}: {
  json?: boolean
  workspace?: string
  project?: string
  dataDir?: string
}) =>
  runCommand(
    Effect.gen(function* () {
      const settings = yield* decodeSettings(settingsWith(flags))
      const made = yield* bootstrap({ workspace, project }).pipe(
        Effect.provide(Prepared),
        Effect.provide(databaseOf(settings)),
        Effect.provideService(Settings, settings)
      )
      console.log(JSON.stringify(made, null, json ? 0 : 2))
    }),
    { json }
  )
