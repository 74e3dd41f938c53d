import type { VeraError } from "@vera/core"
import { count } from "@vera/core/plain"
import type { Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import { prepareSuites } from "../run/prepareSuites.ts"
import { type Finding, problem, warning } from "./Diagnosis.ts"

/** The step tests that a run would refuse to start. An unset secret has a finding of its own. */
export const examineSteps = (workspace: Workspace): Effect.Effect<Array<Finding>, VeraError> =>
  Effect.map(prepareSuites(workspace, { tests: undefined, changed: [] }, {}), (suites) => {
    const refused = [...suites.values()].flatMap((it) => [...it.refused.values()])
    const [first, ...others] = refused.filter(({ code }) => code !== "secret_missing")
    const isUnchosen = workspace.homes.some((it) => it.environmentName === undefined && it.environmentNames.length > 0)
    const finding = isUnchosen ? warning : problem
    return first ? [finding("tests", `${count(others.length + 1, "step test")} cannot start.\n${first.message}`)] : []
  })
