import { suggestNames, VeraError } from "@vera/core"
import type { BrowserContextOptions } from "playwright-core"
import type { PageRequest } from "./BrowserDriver.ts"
import { loadPlaywright } from "./loadPlaywright.ts"

const deviceOptions = async (name: string, { browser }: PageRequest): Promise<BrowserContextOptions> => {
  const { devices } = loadPlaywright()
  const device = Object.hasOwn(devices, name) ? devices[name] : undefined
  if (!device)
    throw new VeraError({
      code: "config_invalid",
      message: `There is no device "${name}" to emulate. ${suggestNames(name, Object.keys(devices), "")}`
    })
  const { defaultBrowserType, isMobile, ...options } = device
  // Firefox has no mobile mode.
  return browser === "firefox" ? options : { ...options, isMobile }
}

/** Playwright's options for the context that a request asks for. */
export const contextOptions = async (request: PageRequest): Promise<BrowserContextOptions> => {
  const { device, timezone, ...rest } = request.emulation
  const own = Object.entries({ ...rest, timezoneId: timezone }).filter(([, value]) => value !== undefined)
  return {
    ...(device === undefined ? {} : await deviceOptions(device, request)),
    ...Object.fromEntries(own),
    ...(rest.geolocation && { permissions: ["geolocation"] })
  }
}
