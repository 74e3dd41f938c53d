import { InvalidArgumentError, Option } from "commander"

const longestTimerSeconds = 2_000_000

export const wholeNumber = (least: number) => (text: string) => {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text)
  throw new InvalidArgumentError(`Give a whole number, ${least} or more.`)
}

const seconds = (text: string) => {
  if (Number(text) > 0 && Number(text) <= longestTimerSeconds) return Number(text)
  throw new InvalidArgumentError(`Give a number of seconds above 0 and up to ${longestTimerSeconds}.`)
}

export const nonEmpty = (text: string) => {
  if (text.trim()) return text
  throw new InvalidArgumentError("It is empty.")
}

/** For a flag that takes a comma-separated list, and may be repeated. */
export const list = (text: string, earlier: ReadonlyArray<string> = []) => {
  const items = text.split(/[,\r\n]/).flatMap((item) => item.trim() || [])
  if (items.length === 0) throw new InvalidArgumentError("It is empty.")
  return [...earlier, ...items]
}

export const jsonOption = () => new Option("--json", "print one JSON document on stdout")
export const envOption = () => new Option("--env <name>", "an environment of .vera/config.json").argParser(nonEmpty)
export const timeoutOption = () =>
  new Option("--timeout <seconds>", "stop the run after this long").argParser(seconds).default(1800)
export const baseOption = () =>
  new Option("--base <ref>", "compare with where this ref and HEAD part ways (default: the default branch)").argParser(
    nonEmpty
  )
