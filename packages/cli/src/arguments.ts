import { CommanderError, InvalidArgumentError, Option } from "commander"

const longestTimerSeconds = 2_000_000

export const wholeNumber = (least: number, most?: number) => (text: string) => {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least && Number(text) <= (most ?? Infinity)) return Number(text)
  throw new InvalidArgumentError(`Give a whole number, ${most ? `from ${least} to ${most}` : `${least} or more`}.`)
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
export const onlyOption = () =>
  new Option("--only <kind>", "only tests of this kind; imported steps run without their originals").choices([
    "steps",
    "playwright"
  ])
export const workersOption = () =>
  new Option("--workers <n>", "how many step tests run at once").argParser(wholeNumber(1, 64))
export const retriesOption = () =>
  new Option("--retries <n>", "further attempts for a step test that fails").argParser(wholeNumber(0, 5))
export const junitOption = () => new Option("--junit <file>", "write JUnit XML").argParser(nonEmpty)
export const htmlOption = () => new Option("--html <file>", "write a report as one HTML file").argParser(nonEmpty)

export const shardOption = () =>
  new Option("--shard <i/n>", "run one of n parts, split by recorded duration").argParser((text) => {
    const [index = 0, total = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? []
    if (index >= 1 && index <= total && total <= 1000) return { index, total }
    throw new InvalidArgumentError("Give it as 2/4, counting from 1, with at most 1000 parts.")
  })

export const word = (text: string) => {
  if (/^[\w-]{1,60}$/.test(text)) return text
  throw new InvalidArgumentError("Use letters, digits, _ and -.")
}

export const previewOptions = () => [
  new Option("--base-url <url>", "test the app at this URL, and start none").argParser(nonEmpty),
  headerOption(),
  new Option("--source-maps <folder>", "the build's source maps, when the app does not serve them").argParser(nonEmpty)
]

/** Commander's own message for a bad value would quote it, and here it may be a secret. */
const headerOption = () =>
  new Option(
    "--header <Name=VARIABLE>",
    "send this header to the base URL alone, from an environment variable"
  ).argParser((text, earlier: Record<string, string> = {}) => {
    const [, header, variable] = /^([\w-]+)=([A-Za-z_]\w*)$/.exec(text.trim()) ?? []
    if (header && variable) return { ...earlier, [header]: variable }
    throw new CommanderError(1, "vera.header", "Give --header as Name=VARIABLE: a variable's name, not its value.")
  })
