import { count } from "@vera/core/plain"
import type { ImportReport } from "@vera/sdk"
import { paint, plain } from "./terminal.ts"

const section = (title: string, lines: ReadonlyArray<string>) =>
  lines.length > 0 ? [paint("bold", title), ...lines.map((line) => `  ${plain(line)}`), ""] : []

const shownNoise = 10

const nextStep = ({ environments }: ImportReport) => {
  const [chosen = environments[0]] = environments.filter((it) => it.isDefault)
  if (!chosen?.baseUrl)
    return ['They run against the "baseUrl" of your environment in .vera/config.json: vera-agent test']
  if (chosen.isDefault) return [`Run them against ${chosen.baseUrl}: vera-agent test`]
  return environments
    .filter((it) => it.baseUrl)
    .map((it) => `They go to ${it.baseUrl} only when you ask: vera-agent test --env ${it.name}`)
}

export const renderImport = (report: ImportReport): Array<string> => {
  const { tests, groups, losses, orphans, secrets, dryRun } = report
  const noise = losses.filter((it) => it.kind === "noise")
  const lines = (some: typeof losses) => some.map((it) => `${it.source}  ${it.reason}`)
  const files = [...tests, ...groups]
  const incomplete = tests.filter((it) => !it.complete).length
  const mutating = tests.filter((it) => it.mutating).length
  const unchanged = tests.filter((it) => it.change === "unchanged").length
  const totals = [
    `${tests.length - incomplete} complete`,
    ...(incomplete > 0 ? [paint("yellow", `${incomplete} incomplete`)] : []),
    ...(unchanged > 0 ? [`${unchanged} unchanged`] : [])
  ]
  return [
    ...section(
      dryRun ? "Would write" : "Written",
      files
        .filter((it) => it.change === "created" || it.change === "updated")
        .map((it) => `${it.file}${"complete" in it && !it.complete ? "  (incomplete)" : ""}`)
    ),
    ...section(
      "Edited since the last import, and kept. Delete one to import it afresh",
      files.filter((it) => it.change === "kept").map((it) => it.file)
    ),
    ...section(
      "No longer in the source. Delete those that you do not want",
      orphans.map((it) => it.file)
    ),
    ...section("Left out as noise", [
      ...lines(noise.slice(0, shownNoise)),
      ...(noise.length > shownNoise ? [`and ${noise.length - shownNoise} more, which --json lists`] : [])
    ]),
    ...section("Not converted", lines(losses.filter((it) => !it.kind))),
    ...section("Not read", lines(losses.filter((it) => it.kind === "unreadable"))),
    ...section(
      "Secrets: set each as an environment variable",
      secrets.map((it) => (it.source ? `${it.name}  stood in ${it.source}` : it.name))
    ),
    `${dryRun ? "Would import" : "Imported"} ${count(tests.length, "test")}: ${totals.join(", ")}.`,
    ...(incomplete > 0 ? ['An incomplete test cannot pass until you replace its "unconverted" steps.'] : []),
    ...(mutating > 0 ? [`Tagged "mutating", since their requests change data: ${count(mutating, "test")}.`] : []),
    ...(dryRun || tests.length === 0 ? [] : nextStep(report))
  ]
}
