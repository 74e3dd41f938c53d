import { type ApiError, refuse } from "@vera/sdk/api"
import { Cron } from "croner"
import * as DateTime from "effect/DateTime"
import * as Either from "effect/Either"
import * as Option from "effect/Option"

export interface Timing {
  readonly cron: string
  readonly timezone: string
}

/**
 * The first time after `after` that a schedule is due. A time of day that a clock change skips is due when the gap ends,
 * and one that it repeats is due once.
 */
export const nextFiring = ({ cron, timezone }: Timing, after: Date): Either.Either<Date, ApiError> => {
  if (Option.isNone(DateTime.zoneMakeNamed(timezone)))
    return Either.left(refuse("invalid_request", `"${timezone}" is no time zone. Give a name such as Europe/Paris.`))
  const invalid = (why: string) =>
    refuse("invalid_request", `"${cron}" ${why}. Give minute, hour, day, month and weekday, such as "0 7 * * 1-5".`)
  // Croner would read a date as a single firing.
  if (cron.includes(":")) return Either.left(invalid("is not a cron expression"))
  return Either.try({
    try: () => new Cron(cron.trim(), { timezone, mode: "5-part" }).nextRun(after),
    catch: () => invalid("is not a cron expression")
  }).pipe(Either.flatMap(Either.fromNullable(() => invalid("is never due"))))
}
