import { count, firstFew } from "@vera/core/plain"
import type { FixReport, ProposalReport } from "@vera/sdk"
import { paint, plain } from "./terminal.ts"

const diffLine = (line: string) =>
  paint(/^(---|\+\+\+|@@)/.test(line) ? "dim" : line.startsWith("+") ? "green" : "red", `  ${plain(line)}`)

const testsOf = ({ tests }: ProposalReport) => plain(firstFew(tests.map(({ name }) => name)))

const causesOf = ({ changes }: ProposalReport) => changes.map((it) => `  ${plain(it.before)} → ${plain(it.after)}`)

export const renderProposal = (proposal: ProposalReport): Array<string> => [
  `${paint("bold", `Proposal ${proposal.id}`)} repairs ${count(proposal.tests.length, "test")}: ${testsOf(proposal)}`,
  ...causesOf(proposal),
  ...proposal.diff.trimEnd().split("\n").map(diffLine),
  ...proposal.changes.flatMap(({ flags }) =>
    flags.map((it) => `  ${paint("yellow", "May be a bug:")} ${plain(it.message)}`)
  )
]

export const renderStatus = ({ id, status, needsPerson }: ProposalReport): string => {
  if (status === "applied") return `${paint("green", "Applied")} ${id}. To take it back: vera-agent fix --undo ${id}`
  if (status === "approved")
    return `Approved on the server, and not yet applied. To apply it: vera-agent fix --apply ${id}`
  if (status !== "staged") return `Proposal ${id} is ${status}.`
  return `Not applied${needsPerson ? ", since it needs a person" : ""}. To apply it: vera-agent fix --apply ${id}`
}

export const renderRefusals = ({ refusals }: FixReport): Array<string> =>
  refusals.flatMap(({ test, reason, message }) => [
    `${paint("bold", "No repair")} for ${plain(test.name)} ${paint("dim", `(${plain(test.file)}, ${reason})`)}`,
    `  ${plain(message)}`,
    ""
  ])

export const renderLog = (proposals: ReadonlyArray<ProposalReport>): Array<string> =>
  proposals.length === 0
    ? ["There are no proposals."]
    : proposals.flatMap((proposal) => [
        `${paint("bold", proposal.id)} ${proposal.status}: ${testsOf(proposal)}`,
        ...causesOf(proposal),
        ...proposal.audit.map(({ status, by, atMs }) =>
          paint("dim", `  ${new Date(atMs).toISOString()} ${status} by ${plain(by)}`)
        )
      ])
