import { Project } from "@vera/sdk/api"
import { table } from "../database/table.ts"

export const projectRows = table("projects", Project, { noun: "project" })
