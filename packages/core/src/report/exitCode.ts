export const ExitCode = { clean: 0, usage: 1, incomplete: 2, failed: 3, gap: 4 } as const
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode]

export interface Verdict {
  readonly exitCode: ExitCode
  readonly exitReason: string
}

const precedence: ReadonlyArray<ExitCode> = [
  ExitCode.usage,
  ExitCode.failed,
  ExitCode.incomplete,
  ExitCode.gap,
  ExitCode.clean
]

/** The gravest verdict: 1, then 3, 2, 4 and 0. Among equals the earliest wins. */
export const gravest = (first: Verdict, ...others: ReadonlyArray<Verdict>): Verdict =>
  others.reduce((a, b) => (precedence.indexOf(b.exitCode) < precedence.indexOf(a.exitCode) ? b : a), first)
