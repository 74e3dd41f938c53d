import { isDeepStrictEqual } from "node:util"
import type { ProjectEnvironment } from "@vera/sdk/api"

type Reach = Pick<ProjectEnvironment, "runTarget" | "settings">

const originsOf = ({ settings: { baseUrl, origins = [] } }: Reach) =>
  [...(baseUrl ? [baseUrl] : []), ...origins].map((url) => new URL(url).origin)

/** Whether agents would run a shell command that they did not before. Its variables can change what it does. */
export const startsAnew = (before: Reach | undefined, { settings: { start, variables = {} } }: Reach) =>
  start !== undefined &&
  (start !== before?.settings.start || !isDeepStrictEqual(variables, before.settings.variables ?? {}))

/** Where `after` would let secrets go that `before` does not, in words. */
export const widerReach = (before: Reach, after: Reach): string | undefined => {
  const allowed = originsOf(before)
  const origin = originsOf(after).find((it) => !allowed.includes(it))
  if (origin) return origin
  if (after.runTarget === "agent" && before.runTarget !== "agent") return "agents"
  return startsAnew(before, after) ? "another start command" : undefined
}
