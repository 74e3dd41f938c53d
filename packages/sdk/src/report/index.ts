export * from "./describeFailure.ts"
export * from "./toJUnit.ts"
