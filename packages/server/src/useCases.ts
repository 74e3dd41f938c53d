import { environments } from "./environment/environments.ts"
import { projects } from "./project/projects.ts"
import { tests } from "./test/tests.ts"
import { tokens } from "./token/tokens.ts"
import { roles, secrets } from "./vault/vault.ts"

/** Grouped as the contract is. Each is served at its route. */
export const useCases = {
  tokens,
  projects,
  environments,
  secrets,
  roles,
  tests
}
