import * as Schema from "effect/Schema"
import { Id, Instant, line, Name, optional, text } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"

const details = {
  description: text(2000),
  defaultBranch: line(250).annotations({ description: "By default, main" })
}

export const Project = Schema.Struct({ id: Id, name: Name, ...details, createdAt: Instant }).annotations({
  identifier: "Project"
})
export type Project = typeof Project.Type

export const projects = {
  list: route("GET /projects", "List projects by name", { access: "viewer", input: paging, output: Page(Project) }),
  create: route("POST /projects", "Create a project", {
    access: "member",
    input: { name: Name, ...optional(details) },
    output: Project
  }),
  get: route("GET /projects/:projectId", "Read a project", {
    access: "viewer",
    input: { projectId: Id },
    output: Project
  }),
  update: route("PATCH /projects/:projectId", "Change a project", {
    access: "member",
    input: { projectId: Id, ...optional({ name: Name, ...details }) },
    output: Project
  }),
  remove: route("DELETE /projects/:projectId", "Delete a project with its tests and history", {
    access: "admin",
    input: { projectId: Id }
  })
}
