import * as Cause from "effect/Cause"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import type { Settings } from "../settings/Settings.ts"

const levels = {
  debug: LogLevel.Debug,
  info: LogLevel.Info,
  warn: LogLevel.Warning,
  error: LogLevel.Error,
  none: LogLevel.None
}

/** Stacks alone: the other fields of a database error hold the query's values. */
const describe = (it: unknown): string =>
  it instanceof Error ? `${it.stack ?? it.message}${it.cause ? `\nCaused by ${describe(it.cause)}` : ""}` : `${it}`

const masked = (line: string) =>
  line.replace(/\bvera_(\w+_)?[0-9a-f]{64}/g, "vera_$1***").replace(/(:\/\/[^\s:/@"]*:)[^\s@"]+@/g, "$1***@")

/** One JSON object a line. Nothing logs a body, a header or a query; tokens and URLs' passwords are masked besides. */
export const JsonLogs = (level: Settings["Type"]["logLevel"], write: (line: string) => void) =>
  Layer.merge(
    Logger.replace(
      Logger.defaultLogger,
      Logger.make(({ date, logLevel, message, cause, annotations }) => {
        const [text, ...rest] = [message].flat()
        const errors = [...rest, ...Cause.failures(cause), ...Cause.defects(cause)].map(describe)
        const entry = {
          time: date,
          level: logLevel.label.toLowerCase(),
          message: text === undefined ? "" : describe(text)
        }
        write(
          masked(
            JSON.stringify({ ...entry, ...Object.fromEntries(annotations), error: errors.join("\n") || undefined })
          )
        )
      })
    ),
    Logger.minimumLogLevel(levels[level])
  )
