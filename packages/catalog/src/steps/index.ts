export { decodeSteps, parseSteps } from "./parseSteps.ts"
export * from "./StepFile.ts"
