export * from "./controlFault.ts"
export * from "./drawFaults.ts"
export { collide, type Edit, type Fault } from "./Fault.ts"
