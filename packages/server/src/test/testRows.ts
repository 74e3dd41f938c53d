import { SavedTest, TestSummary } from "@vera/sdk/api"
import { table } from "../database/table.ts"

export const testRows = table("tests", SavedTest, { noun: "test" })

/** The same rows without their definitions, which cost far more to read. */
export const testSummaries = table("tests", TestSummary, { noun: "test" })
