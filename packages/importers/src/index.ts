export * from "./Conversion.ts"
