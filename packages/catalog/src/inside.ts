// What code running inside Playwright or a user's server may import: none of it loads Effect.
export * from "./playwright/identify.ts"
export * from "./repositoryPath.ts"
export * from "./secrets/Secrets.ts"
export * from "./traceReads.ts"
