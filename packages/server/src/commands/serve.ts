import * as Effect from "effect/Effect"
import { setupLink } from "../account/links.ts"
import { Database } from "../database/Database.ts"
import { Listener } from "../http/Listener.ts"
import { Settings, type SettingsInput } from "../settings/Settings.ts"
import { VeraServer } from "../VeraServer.ts"
import { takeTasks } from "./control.ts"
import { runCommand, settingsWith } from "./runCommand.ts"

/** Node would print a library's warning as plain text, among the lines of JSON. */
const logWarning = ({ message }: Error) => console.error(JSON.stringify({ time: new Date(), level: "warn", message }))

export const serve = (flags: SettingsInput) => {
  process.removeAllListeners("warning").on("warning", logWarning)
  return runCommand(
    Effect.gen(function* () {
      const [{ databaseUrl, mode }, { url }] = [yield* Settings, yield* Listener]
      if (!databaseUrl) yield* takeTasks
      const link = mode === "worker" ? undefined : yield* setupLink
      const invitation = link ? `\nTo become its first owner, open this link. It works once, for a day:\n  ${link}` : ""
      console.log(`Vera is listening on ${url}${invitation}`)
      yield* Effect.annotateLogs(Effect.logInfo("started"), {
        url,
        mode,
        database: databaseUrl ? "postgres" : "embedded"
      })
      yield* Effect.onInterrupt((yield* Database).crashed, () => Effect.logInfo("stopping"))
    }).pipe(Effect.scoped, Effect.provide(VeraServer(settingsWith(flags)))),
    { isService: true }
  )
}
