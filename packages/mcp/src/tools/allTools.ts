import type { Tool } from "../Tool.ts"
import { coverageTools } from "./coverageTools.ts"
import { healthTools } from "./healthTools.ts"
import { impactTools } from "./impactTools.ts"
import { inspectPage } from "./inspectPage.ts"
import { issueTools } from "./issueTools.ts"
import { projectTools } from "./projectTools.ts"
import { approveRepro, generateRepro, proposeCoverage } from "./proposalTools.ts"
import { radarTools } from "./radarTools.ts"
import { repairTools } from "./repairTools.ts"
import { runTools } from "./runTools.ts"
import { runScenario, saveScenario } from "./scenarioTools.ts"
import { stepReference } from "./stepReference.ts"
import { suiteTools } from "./suiteTools.ts"
import { testTools } from "./testTools.ts"

export const toolGroups: Readonly<Record<string, ReadonlyArray<Tool>>> = {
  "Checking a change": [inspectPage, runScenario, saveScenario, stepReference, ...impactTools],
  Projects: projectTools,
  Tests: testTools,
  Runs: [...runTools, ...healthTools],
  Repairs: repairTools,
  Bugs: [...issueTools, generateRepro, approveRepro],
  Coverage: [...coverageTools, proposeCoverage],
  Radar: radarTools,
  "Suites, chains and actor scenarios": suiteTools
}

export const allTools: ReadonlyArray<Tool> = Object.values(toolGroups).flat()
