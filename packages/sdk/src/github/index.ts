export * from "./annotations.ts"
export * from "./publishReport.ts"
export * from "./readWorkflow.ts"
