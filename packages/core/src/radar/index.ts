export * from "./PageChange.ts"
export * from "./Scan.ts"
export * from "./ScannedPage.ts"
