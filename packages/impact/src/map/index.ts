export { Evidence } from "./Evidence.ts"
export * from "./mapFile.ts"
export { mergeMaps } from "./packMap.ts"
export { positionsIn, union } from "./Rows.ts"
