import type { Triage } from "@vera/core"

export const triageLabels: Readonly<Record<Triage["label"], string>> = {
  "app-bug": "App bug",
  "test-bug": "Test bug",
  flake: "Flake",
  "already-failing": "Already failing",
  environment: "Environment",
  unknown: "Cause unknown"
}
