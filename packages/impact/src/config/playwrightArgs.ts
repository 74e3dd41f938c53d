// The few arguments of `playwright test` that bear on which tests there are.

/** Takes `--config` out of the arguments. */
export const takeConfig = (args: ReadonlyArray<string>): { config: string | undefined; rest: Array<string> } => {
  const rest: Array<string> = []
  let config: string | undefined
  for (let index = 0; index < args.length; index++) {
    const [isConfig, attached] = /^(?:--config(?:=|$)|-c=?)(.*)$/s.exec(args[index] ?? "") ?? []
    if (isConfig) config = attached || args[++index]
    else rest.push(args[index] ?? "")
  }
  return { config, rest }
}

/** Whether the arguments run a project: `--project` takes several names, in any case, with `*` for any text. */
export const projectFilter = (args: ReadonlyArray<string>): ((project: string) => boolean) => {
  const names: Array<string> = []
  let isListing = false
  for (const arg of args) {
    if (arg.startsWith("--project=")) names.push(arg.slice("--project=".length))
    else if (isListing && !arg.startsWith("-")) names.push(arg)
    if (arg.startsWith("-")) isListing = arg === "--project"
  }
  const patterns = names.map((name) => new RegExp(`^${name.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`, "i"))
  return (project) => patterns.length === 0 || patterns.some((pattern) => pattern.test(project))
}
