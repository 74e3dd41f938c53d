import { StepExecutor } from "@vera/runner"

/** In a file of its own, so that step tests wait for none of the code that runs Playwright. */
export const stepExecutor = StepExecutor
