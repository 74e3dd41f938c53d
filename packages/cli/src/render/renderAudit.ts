import { count } from "@vera/core/plain"
import type { AuditReport, FaultReport, Tally } from "@vera/sdk"
import { section } from "./renderSelection.ts"
import { words } from "./renderVerdict.ts"
import { paint, plain } from "./terminal.ts"

const mostMissedListed = 10

const row = (name: string, ...cells: Array<string | number>) =>
  name.padEnd(10) + cells.map((cell) => `${cell}`.padStart(10)).join("")

const tallyRow = (name: string, { planted, caught, missed, meanSelected }: Tally) =>
  row(name, planted, caught, missed, `${Math.round(100 * meanSelected)}%`)

const describe = ({ path, line, kind, change }: FaultReport) => plain(`${path}:${line}  ${kind}: ${change}`)

const renderMisses = (fault: FaultReport) =>
  section(
    `Missed under ${describe(fault)}`,
    fault.missed.map(({ file, name, cause }) => `${plain(`${file} › ${name}`)}\n  ${paint("dim", plain(cause))}`),
    mostMissedListed
  )

/** The figures by kind of fault, each miss with its cause, and the verdict. */
export const renderAudit = (report: AuditReport, elapsedMs: number): Array<string> => {
  const { faults, kinds, setAside, totalTests, runs, seed, exitCode, exitReason } = report
  const [colour, word] = words[exitCode]
  return [
    paint("bold", row("Kind", "Planted", "Caught", "Missed", "Selected")),
    ...kinds.map((it) => tallyRow(it.kind, it)),
    paint("bold", tallyRow("all", report)),
    "",
    ...section(
      "Set aside, as they do not pass without a fault",
      setAside.map(({ file, name }) => plain(`${file} › ${name}`))
    ),
    ...section(
      "Not counted as caught, as the app did not build or start",
      faults.filter((it) => it.outcome === "unbuildable").map(describe)
    ),
    ...faults.flatMap(renderMisses),
    paint("dim", `${count(totalTests, "test")}, ${count(runs, "run")}, seed ${seed}.`),
    `${paint(colour, word)}  ${exitReason} ${paint("dim", `(${(elapsedMs / 1000).toFixed(1)} s)`)}`
  ]
}
