/** With these on, V8's counts vanish at every navigation; without, only when the page changes process. */
export const countedFeatures = ["RenderDocument", "BackForwardCache", "ProactivelySwapBrowsingInstance"]

/** Adds to the features that Chromium's arguments turn on or off. It reads only the last flag of each kind. */
export const withFeatures = (
  args: ReadonlyArray<string>,
  change: "enable" | "disable",
  features: ReadonlyArray<string>
): Array<string> => {
  const flag = `--${change}-features=`
  const last = args.findLastIndex((arg) => arg.startsWith(flag))
  return last < 0 ? [...args, flag + features.join()] : args.with(last, [args[last], ...features].join())
}
