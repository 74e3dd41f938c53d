import { invalidInput, Name, optional } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { passwordResetLink } from "../account/links.ts"
import { normalEmail, readUser } from "../account/users.ts"
import { writeBackup } from "../backup/writeBackup.ts"
import type { Sql } from "../database/Database.ts"
import { Listener } from "../http/Listener.ts"
import { Settings } from "../settings/Settings.ts"
import { bootstrap } from "../workspace/bootstrap.ts"

/** What an operator does to a database, whether or not its server is running. */
export const Task = Schema.Union(
  Schema.Struct({ task: Schema.Literal("bootstrap"), ...optional({ workspace: Name, project: Name }) }),
  Schema.Struct({ task: Schema.Literal("backup"), file: Schema.String }),
  Schema.Struct({ task: Schema.Literal("reset-password"), email: Schema.String })
)
export type Task = typeof Task.Type

export const runTask = (input: unknown): Effect.Effect<object, unknown, Sql | Settings> =>
  Effect.gen(function* () {
    const it = yield* Effect.mapError(Schema.decodeUnknown(Task)(input), invalidInput)
    if (it.task === "bootstrap") return yield* bootstrap(it)
    if (it.task === "backup") return yield* writeBackup(it.file)
    const { publicUrl, port } = yield* Settings
    const running = Option.getOrUndefined(yield* Effect.serviceOption(Listener))
    const { id } = yield* readUser("email", normalEmail(it.email))
    return yield* passwordResetLink(running?.publicUrl ?? publicUrl ?? `http://127.0.0.1:${port}`, id)
  })
