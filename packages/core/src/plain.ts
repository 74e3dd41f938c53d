// None of this loads Effect, so it also serves code inside Playwright or a user's server, and the command line's help.
// The manifest lists this file under `sideEffects`, which keeps these modules one chunk of the command line's bundle.
export * from "./canonical.ts"
export * from "./collection/append.ts"
export * from "./collection/closure.ts"
export * from "./collection/uniqueBy.ts"
export * from "./run/headersFor.ts"
export * from "./run/isLoopback.ts"
export * from "./secret/credentialNames.ts"
export * from "./secret/keyShapes.ts"
export * from "./test/testId.ts"
export * from "./wording/count.ts"
export * from "./wording/firstFew.ts"
