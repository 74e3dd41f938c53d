import { VeraError } from "@vera/core"
import type { Role } from "@vera/core/steps"
import type { Home } from "@vera/impact"
import * as Effect from "effect/Effect"
import { projectVault } from "../role/projectVault.ts"
import { type Finding, ok, orProblem, problem, warning } from "./Diagnosis.ts"

const capture = (name: string) => `"vera-agent role capture ${name} --steps login.json"`

/** A session that lives in cookies alone is over when they all are. Of any other, only a run can tell. */
const hasLapsed = ({ session }: Role, nowMs: number) =>
  session !== undefined &&
  session.cookies.length > 0 &&
  session.cookies.every(({ expires }) => expires > 0 && expires * 1000 < nowMs) &&
  session.origins.every((it) => it.localStorage.length + (it.sessionStorage ?? it.indexedDB ?? []).length === 0)

const judgeRole = (role: Role, baseUrl: string | undefined): Finding => {
  const { name, origin, login } = role
  const wanted = baseUrl && new URL(baseUrl).origin
  if (origin && wanted && origin !== wanted)
    return problem("roles", `"${name}" was captured for ${origin}, and the app is at ${wanted}. Run ${capture(name)}.`)
  if (login) return ok("roles", `"${name}" logs in by itself.`)
  return hasLapsed(role, Date.now())
    ? problem("roles", `"${name}" has expired, and has no login steps. Run ${capture(name)}.`)
    : warning("roles", `"${name}" has no login steps, so its tests stop when it expires. Run ${capture(name)}.`)
}

/** It reads the vault, and logs nobody in. */
export const examineRoles = (root: string, home: Home): Effect.Effect<ReadonlyArray<Finding>> =>
  Effect.gen(function* () {
    const vault = projectVault(root, home)
    const { role: usual, baseUrl } = home.environment
    const names = new Set([...(yield* vault.roles).map((it) => it.name), ...(usual ? [usual] : [])])
    const found = yield* Effect.forEach(names, (name) =>
      Effect.flatMap(vault.role(name), (role) =>
        role
          ? Effect.succeed([judgeRole(role, baseUrl)])
          : new VeraError({
              code: "role_not_found",
              message: `The environment's role "${name}" is not on this machine. Run ${capture(name)}.`
            })
      ).pipe(orProblem("roles"))
    )
    return names.size > 0 ? found.flat() : [ok("roles", "None is captured, and the environment names none.")]
  }).pipe(orProblem("roles"))

export const examineSecrets = ({ environment: { secrets = [] } }: Home): Array<Finding> => {
  const unset = secrets.filter((name) => !process.env[name])
  if (unset.length > 0)
    return [warning("secrets", `Not set: ${unset.join(", ")}. Export each that a test or a login here needs.`)]
  return secrets.length > 0 ? [ok("secrets", `Set: ${secrets.join(", ")}.`)] : []
}
