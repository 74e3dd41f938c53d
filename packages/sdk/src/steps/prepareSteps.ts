import { dirname, resolve } from "node:path"
import { secretsOf } from "@vera/catalog"
import { type LoadedTest, type StepInput, StepLibrary } from "@vera/catalog/steps"
import { type SuiteSteps, VeraError } from "@vera/core"
import { checkTest, type EvidenceMode, roleOf, type StepJob, type StepTest } from "@vera/core/steps"
import type { Home } from "@vera/impact"
import { deviceNames } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { projectVault } from "../role/projectVault.ts"
import { evidenceFolder } from "../run/evidenceFolder.ts"
import { checkNames } from "./checkNames.ts"

export interface StepOptions {
  /** How many step tests run at once. By default, chosen from the number of cores. */
  readonly workers?: number | undefined
  /** Further attempts for a failing step test that gives no number of its own. By default, none. */
  readonly retries?: number | undefined
  /** Which step tests keep video, trace and screenshots. By default, those that fail. */
  readonly evidence?: EvidenceMode | undefined
}

export interface Place {
  readonly root: string
  readonly cwd: string
  readonly home: Home
  readonly envFiles: ReadonlyArray<string>
}

export interface PreparedSteps {
  readonly steps: SuiteSteps
  /** By id, the tests that can run. */
  readonly loaded: ReadonlyMap<string, LoadedTest>
  /** By id, why the others cannot. */
  readonly refused: ReadonlyMap<string, VeraError>
}

const ofEnvironment = /^(config_invalid|variable_missing|secret_missing|role_not_found)$/

/** Reads step tests and checks them against their environment. No browser starts, and no app. */
export const prepareSteps = (
  { root, cwd, home, envFiles }: Place,
  inputs: ReadonlyMap<string, StepInput>,
  { workers, retries, evidence = "failures", role }: StepOptions & { readonly role?: string | undefined }
): Effect.Effect<PreparedSteps, VeraError> =>
  Effect.gen(function* () {
    const { environment, environmentName, environmentNames } = home
    const vault = projectVault(root, home)
    const roles = (yield* vault.roles).map((it) => it.name)
    const library = new StepLibrary(root, home.folder)
    const check = (test: StepTest) => {
      const device = test.emulate?.device ?? environment.emulate?.device
      const known = { role: roleOf({ role, test, environment }), roles, device, devices: device ? deviceNames() : [] }
      return test.skip === undefined ? [...checkTest(test, environment), ...checkNames(known)] : []
    }
    const unchosen =
      environmentName === undefined && environmentNames.length > 0
        ? `\nNo environment is chosen. Name one with --env: ${environmentNames.join(", ")}.`
        : ""
    const secrets = secretsOf({ root, environment, envFiles })

    const jobs = new Map<string, { job: StepJob; folder: string }>()
    const [loaded, refused] = [new Map<string, LoadedTest>(), new Map<string, VeraError>()]
    for (const [id, input] of inputs) {
      const result = library.load(input, check)
      if (Either.isLeft(result)) {
        const { code, message } = result.left
        refused.set(
          id,
          new VeraError({ code, message: secrets.mask(message) + (ofEnvironment.test(code) ? unchosen : "") })
        )
        continue
      }
      loaded.set(id, result.right)
      const folder = "file" in input ? dirname(resolve(root, input.file)) : cwd
      jobs.set(id, { job: { test: result.right.test, environment, role, evidence, retries }, folder })
    }

    const artifactsDir = jobs.size > 0 ? yield* evidenceFolder(root) : root
    return { steps: { jobs, vault, artifactsDir, workers }, loaded, refused }
  })
