export { type Chooser, type RepairOptions, repairTest, runWith } from "./repairTest.ts"
