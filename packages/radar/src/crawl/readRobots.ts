import { VeraError } from "@vera/core"
import type { Browsing } from "@vera/runner"
import robotsParser from "robots-parser"
import { getText } from "./getText.ts"

export interface Robots {
  readonly allows: (url: URL) => boolean
  readonly sitemaps: ReadonlyArray<string>
}

const productToken = "vera-radar"
const mostCharacters = 512 * 1024
const shutsAllOut = /^[ \t]*disallow[ \t]*:[ \t]*\/\*?[ \t]*(#.*)?$/gim

/** The library's types describe a default export that its CommonJS does not have. */
const parse = robotsParser as unknown as typeof robotsParser.default

/**
 * Reads robots.txt by RFC 9309, with one exception: a rule that shuts every robot out of the whole site keeps a staging
 * copy from search engines, and is not meant for its owner's scan.
 */
export const readRobots = async (get: Browsing["get"], origin: string, isObeyed: boolean): Promise<Robots> => {
  const url = new URL("/robots.txt", origin)
  const { status, text } = await getText(get, url).catch((error: NodeJS.ErrnoException) => {
    const message = `The app at ${origin} does not answer (${error.code ?? error.message}). Start it, and scan again.`
    if (isObeyed) throw new VeraError({ code: "scan_failed", message })
    return { status: 404, text: "" }
  })
  if (isObeyed && status >= 500)
    throw new VeraError({
      code: "scan_failed",
      message: `${url} answers ${status}. Check that the app is up. If only that file fails, set "radar": { "robots": false } in the environment.`
    })
  const whole = text.slice(0, mostCharacters)
  const isNamed = new RegExp(`^[ \t]*user-agent[ \t]*:[ \t]*${productToken}\\b`, "im").test(whole)
  const rules = parse(url.href, isNamed ? whole : whole.replace(shutsAllOut, "Disallow:"))
  return {
    allows: (it) => !isObeyed || rules.isAllowed(it.href, productToken) !== false,
    sitemaps: rules.getSitemaps()
  }
}
