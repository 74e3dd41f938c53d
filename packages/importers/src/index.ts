export * from "./Conversion.ts"
export { type FormatName, formatNames } from "./formats.ts"
export { applyRules, type RuleOptions } from "./rules/applyRules.ts"
export type { FoundSecret } from "./rules/SecretNames.ts"
