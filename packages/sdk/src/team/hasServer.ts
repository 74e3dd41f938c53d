import type { Config } from "@vera/impact"

/** Whether the code that speaks to a server need be loaded at all. */
export const hasServer = (config: Config): boolean => Boolean(config.url || process.env.VERA_API_URL?.trim())
