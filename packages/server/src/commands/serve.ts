import * as Effect from "effect/Effect"
import { Listener } from "../http/Listener.ts"
import type { SettingsInput } from "../settings/Settings.ts"
import { VeraServer } from "../VeraServer.ts"
import { runCommand, settingsWith } from "./runCommand.ts"

export const serve = (flags: SettingsInput) =>
  runCommand(
    Effect.gen(function* () {
      console.log(`Vera is listening on ${(yield* Listener).url}`)
      yield* Effect.never
    }).pipe(Effect.provide(VeraServer(settingsWith(flags)))),
    { isService: true }
  )
