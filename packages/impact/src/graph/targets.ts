// What an import can point at, besides a file of the repository.

/** A file that exists and that git ignores. */
export const generated = "npm:"

/** The slash keeps a name such as `chart.js` from passing for a script. */
export const packageTarget = (name: string) => `npm:${name}/`

export const packageOf = (target: string) => target.slice(4, -1)

export const isFileTarget = (target: string) => !target.startsWith("npm:")

/** Without webpack's loaders in front, or a query behind. */
export const withoutQuery = (specifier: string) => specifier.replace(/^.*!|(?<=.)[?#].*$/g, "")

/** What an import of a file ends in: `button` for `button.vue`, `_button.scss` and `button/index.ts`. */
export const stemOf = (path: string): string => {
  const [folder = "", name = ""] = ["", ...path.split("/")].slice(-2)
  const stem = name.replace(/^_|(?<=.)\..*$/g, "")
  return stem === "index" && folder ? stemOf(folder) : stem
}

const scriptEndings = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"].flatMap((it) => [`.${it}`, `/index.${it}`])

/** The other files that an import of `path` without its ending could name. Tools differ in which they prefer. */
export const rivalsOf = (path: string, files: ReadonlyMap<string, unknown>): Array<string> => {
  const base = path.replace(/(\/index)?\.[cm]?[jt]sx?$/, "")
  return base === path ? [] : scriptEndings.map((ending) => base + ending).filter((it) => it !== path && files.has(it))
}
