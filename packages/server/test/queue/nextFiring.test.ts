import * as Either from "effect/Either"
import { expect, it } from "vitest"
import { nextFiring } from "../../src/schedule/nextFiring.ts"

const firings = (cron, from, count) => {
  const at = Either.getOrThrow(nextFiring({ cron, timezone: "America/New_York" }, new Date(from))).toISOString()
  return [at.slice(5, 16), ...(count > 1 ? firings(cron, at, count - 1) : [])]
}

it("fires a time that the clocks skip when the gap ends", () =>
  expect(firings("30 2 * * *", "2027-03-13T00:00Z", 3)).toEqual(["03-13T07:30", "03-14T07:00", "03-15T06:30"]))

it("fires a time that the clocks repeat once", () =>
  expect(firings("30 1 * * *", "2027-11-06T00:00Z", 3)).toEqual(["11-06T05:30", "11-07T05:30", "11-08T06:30"]))
