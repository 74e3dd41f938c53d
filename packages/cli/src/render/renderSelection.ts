import type { ChangeReport, Reason, Report } from "@vera/core"
import { count } from "@vera/core/plain"
import { paint, plain } from "./terminal.ts"

const mostChanges = 30
const mostTests = 40

const colours = { mapped: "green", inert: "dim", unreached: "yellow", global: "yellow", blind: "yellow" } as const
const ruleColours = { covered: "green", partial: "yellow", uncovered: "red" } as const

export const section = (title: string, lines: ReadonlyArray<string>, most = mostChanges): Array<string> => {
  const rest = lines.length > most + 1 ? [paint("dim", `and ${lines.length - most} more; --json lists all`)] : []
  const shown = [...(rest.length > 0 ? lines.slice(0, most) : lines), ...rest]
  return lines.length > 0 ? [paint("bold", title), ...shown.map((line) => line.replace(/^/gm, "  ")), ""] : []
}

const renderChange = ({ path, oldPath, status, effect, detail }: ChangeReport) => {
  const name = oldPath ? `${oldPath} → ${path}` : status === "modified" ? path : `${path} (${status})`
  const note = detail && `  ${effect === "inert" ? detail : `selects every test: ${detail}`}`
  return `${paint(colours[effect], effect.padEnd(9))}  ${plain(name)}${paint("dim", plain(note ?? ""))}`
}

const renderReason = ({ path, detail }: Reason) => plain(path ? `${path}: ${detail}` : detail)

export const renderTests = (title: string, { tests }: Report): Array<string> =>
  section(
    title,
    tests.map(({ file, line, titlePath, reasons }) => {
      const more = reasons.length > 2 ? [`and ${count(reasons.length - 2, "more reason")}`] : []
      const why = [...reasons.slice(0, 2).map(renderReason), ...more].map((text) => `\n    ${paint("dim", text)}`)
      return `${plain(`${file}${line ? `:${line}` : ""} › ${titlePath.join(" › ")}`)}${why.join("")}`
    }),
    // With one reason for all, a long list tells nothing more.
    tests.every(({ reasons }) => /global|blind|no-footprint/.test(reasons[0]?.kind ?? "")) ? mostTests : tests.length
  )

export const renderUnreached = ({ changes }: Report): Array<string> =>
  section(
    "No test reaches this code, so it is untested",
    changes.flatMap(({ path, effect, unreached }) =>
      effect === "unreached" && unreached.length === 0
        ? plain(path)
        : unreached.map(({ name, line }) => plain(`${path}${line ? `:${line}` : ""}  ${name}`))
    )
  )

export const renderLostSelectors = ({ lostSelectors }: Report): Array<string> =>
  section(
    "The change removes what tests still use",
    lostSelectors.map(({ kind, value, path, usedAt }) =>
      plain(
        `${kind.replace("-", " ")} ${JSON.stringify(value)} is gone from ${path}; used at ${usedAt.slice(0, 3).join(", ")}`
      )
    )
  )

export const renderFootprints = ({ footprints, totalTests }: Report): Array<string> => {
  if (!footprints) return []
  const { fresh, stale, missing } = footprints
  const rest = [
    stale && `${stale} touched by changes since their last run`,
    missing && `${missing} not recorded`
  ].filter(Boolean)
  const advice = missing === totalTests ? ' Record them with "vera-agent test".' : ""
  return [
    paint(
      "dim",
      `Footprints: ${[`${fresh} of ${totalTests} fresh (${Math.floor((100 * fresh) / totalTests)}%)`, ...rest].join(", ")}.${advice}`
    )
  ]
}

/** What changed, which tests that needs and why, and what nothing protects. */
export const renderSelection = (report: Report): Array<string> => {
  const { base, changes, tests, totalTests, rules } = report
  const since = base ? ` since ${plain(base.ref)} (${base.commit.slice(0, 7)})` : ""
  const gravestFirst = changes.toSorted((a, b) => Number(a.effect === "inert") - Number(b.effect === "inert"))
  return [
    ...(changes.length > 0
      ? section(`${count(changes.length, "changed file")}${since}`, gravestFirst.map(renderChange))
      : [`No changes${since}.`, ""]),
    ...renderLostSelectors(report),
    ...renderTests(`${tests.length} of ${count(totalTests, "test")} selected`, report),
    ...renderUnreached(report),
    ...section(
      "Rules touched",
      rules.map(
        ({ id, status, detail }) =>
          `${paint(ruleColours[status], status.padEnd(9))}  ${plain(id)}  ${paint("dim", plain(detail))}`
      )
    ),
    ...renderFootprints(report)
  ]
}
