export * from "./describeFailure.ts"
export * from "./toHtml.ts"
export * from "./toJUnit.ts"
export * from "./writeReports.ts"
