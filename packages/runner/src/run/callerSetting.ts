import type { Vault } from "@vera/core/steps"
import * as Effect from "effect/Effect"
import type { RunnerOptions } from "../createRunner.ts"

const noRoles: Vault["Type"] = {
  roles: Effect.succeed([]),
  role: () => Effect.succeed(undefined),
  saveRole: () => Effect.void,
  removeRole: () => Effect.succeed(false),
  secrets: (names) =>
    Effect.sync(() =>
      Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])))
    )
}

/** The environment and the vault that a library's caller means by its options. */
export const callerSetting = (options: Pick<RunnerOptions, "baseUrl" | "environment" | "secrets" | "vault">) => {
  const { secrets = {}, vault: inner = noRoles } = options
  const given = Object.fromEntries(Object.entries(secrets).filter(([, value]) => value !== undefined))
  const vault: Vault["Type"] = {
    ...inner,
    secrets: (names) => Effect.map(inner.secrets(names), (found) => ({ ...found, ...given }))
  }
  const environment = {
    ...options.environment,
    baseUrl: options.baseUrl ?? options.environment?.baseUrl,
    secrets: [...new Set([...(options.environment?.secrets ?? []), ...Object.keys(secrets)])]
  }

  return { vault, environment }
}
