export { diffScan, type ScanDiff } from "./change/diffScan.ts"
export { type TestUse, testsAtRisk } from "./change/testsAtRisk.ts"
export { suggestSmokeTest } from "./cover/suggestSmokeTest.ts"
export { patternOf } from "./page/patternOf.ts"
