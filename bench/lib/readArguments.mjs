import { resolve } from "node:path"
import { parseArgs } from "node:util"

/**
 * Reads `<app> [options] [-- <Playwright arguments>]`. `defaults` names the options and gives each its type; one whose
 * default is `undefined` is a required string.
 */
export const readArguments = (usage, defaults = {}) => {
  const given = process.argv.slice(2)
  const split = given.includes("--") ? given.indexOf("--") : given.length
  const typeOf = (name) => ({ type: typeof defaults[name] === "boolean" ? "boolean" : "string" })
  try {
    const { values, positionals } = parseArgs({
      args: given.slice(0, split),
      options: Object.fromEntries(Object.keys(defaults).map((name) => [name, typeOf(name)])),
      allowPositionals: true
    })
    if (positionals.length !== 1) throw new Error("Give the path of one prepared app.")
    const options = Object.entries({ ...defaults, ...values }).map(([name, value]) => {
      if (value === undefined) throw new Error(`Give --${name}.`)
      if (typeof defaults[name] !== "number") return [name, value]
      if (!/^\d+$/.test(value)) throw new Error(`Give --${name} a whole number.`)
      return [name, Number(value)]
    })
    return { ...Object.fromEntries(options), app: resolve(positionals[0]), playwrightArgs: given.slice(split + 1) }
  } catch (error) {
    console.error(`${error.message}\nUsage: ${usage} [-- <Playwright arguments>]`)
    process.exit(1)
  }
}
