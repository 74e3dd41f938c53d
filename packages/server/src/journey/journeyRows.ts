import { Journey } from "@vera/sdk/api"
import { table } from "../database/table.ts"

export const journeyRows = table("journeys", Journey.omit("coverage"), { noun: "journey" })
