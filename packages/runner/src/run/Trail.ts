import type { Secrets } from "@vera/catalog/inside"
import type { Facts } from "../channel/Facts.ts"

/** Where the footprint of one test gathers. */
export interface Trail {
  /** The repository's absolute path. */
  readonly root: string
  /** Those of all its attempts. */
  readonly facts: Facts
  /** Learns the secrets that the test comes by, for the sake of its recording. */
  readonly redactor: Secrets
  /** Those of a role's login and verification, which every test of the role inherits. */
  readonly factsOfRole: (name: string) => Facts
  /** A role logs in although its session may be good, since the change under test may have broken the login. */
  readonly mustLogIn: boolean
}
