import { count } from "@vera/core/plain"
import type { MapSummary } from "@vera/sdk"
import { print, printJson } from "../render/terminal.ts"
import { type Flags, runCommand } from "./runCommand.ts"

const render = (flags: Flags, destination: string) => (summary: MapSummary) => {
  const commits =
    summary.commits.length === 1 ? summary.commits[0]?.slice(0, 7) : count(summary.commits.length, "commit")
  if (flags.json) printJson(summary)
  else print([`Wrote the footprints of ${count(summary.tests, "test")}, recorded at ${commits}, to ${destination}.`])
}

export const exportMap = (file: string, flags: Flags) =>
  runCommand(flags, (vera) => vera.map.export(file), render(flags, file))

export const mergeMaps = (sources: ReadonlyArray<string>, { out, ...flags }: Flags & { readonly out?: string }) =>
  runCommand(
    flags,
    (vera) => (out ? vera.map.merge(sources, out) : vera.map.pull(sources)),
    render(flags, out ?? "the cache")
  )
