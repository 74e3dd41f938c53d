import { type Step, type StepLists, walkSteps } from "@vera/core/steps"

/**
 * What a test does to its page or context besides using the app. `runSteps` removes its own `routes` and
 * `initScripts`, though a script's work stays in the open document. It leaves the others as they are.
 */
export type ContextEffect = "routes" | "initScripts" | "scripts" | "permissions" | "viewport" | "tabs" | "downloads"

const effects: Partial<Record<Step["action"], ContextEffect>> = {
  stub: "routes",
  script: "scripts",
  permissions: "permissions",
  viewport: "viewport",
  openTab: "tabs",
  switchTab: "tabs",
  closeTab: "tabs",
  download: "downloads"
}

/** Tells a pool, before a test runs, what it may have to undo or give a fresh context for. */
export const contextEffects = (test: StepLists): ReadonlySet<ContextEffect> =>
  new Set(
    walkSteps(test).flatMap(({ step }) =>
      step.action === "script" && step.onLoad ? "initScripts" : (effects[step.action] ?? [])
    )
  )
