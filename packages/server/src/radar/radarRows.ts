import { KnownPage, PagePicture, ScannedPage } from "@vera/core/radar"
import { AppChange, apiPrefix, BaselinePage, Id, ProjectRadar, RadarScan } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type InWorkspace, table } from "../database/table.ts"
import { Listener } from "../http/Listener.ts"

/** Whose eyes a baseline was made with. The role is empty for nobody. */
export interface View {
  readonly projectId: string
  readonly environmentId: string
  readonly role: string
}

export const viewOf = ({ projectId, environmentId, role }: View) => ({ projectId, environmentId, role })

const shownView = {
  role: "nullif(role, '')",
  environment: "select name from environments e where e.id = environment_id"
}

export const RadarRow = ProjectRadar.pick("projectId", "cron", "timezone", "environment", "role", "bounds", "nextAt")
export const radarRows = table("radars", RadarRow, { noun: "radar" })

export const readRadar = (scope: InWorkspace, projectId: string) =>
  Effect.map(
    radarRows(scope).find({ projectId }),
    (row): typeof RadarRow.Type =>
      row ?? { projectId, cron: null, timezone: "UTC", environment: null, role: null, bounds: {}, nextAt: null }
  )

export const scanRows = table("scans", RadarScan.omit("url"), {
  noun: "scan",
  computed: {
    role: shownView.role,
    // A run that has ended is still being compared with the baseline.
    status: `coalesce(outcome,
      (select 'queued' from runs r where r.id = scans.run_id and r.status = 'queued'), 'running')`
  }
})

/** A page as a scan saw it, with the place of its picture in the artifact store. */
const Picture = Schema.Struct({ key: Schema.String, type: Schema.String, ...PagePicture.omit("name").fields })
export type Picture = typeof Picture.Type
export const Sighting = Schema.Struct({ page: ScannedPage, picture: Schema.NullOr(Picture) })
export type Sighting = typeof Sighting.Type

const noun = "page"
export const baselineRows = table("baseline_pages", BaselinePage, { noun, computed: shownView })
export const knownRows = table("baseline_pages", Schema.Struct({ known: KnownPage }), { noun })
export const sightingRows = table("baseline_pages", Schema.Struct({ sighting: Sighting }), { noun })

const pictures = { beforePicture: Schema.NullOr(Picture), afterPicture: Schema.NullOr(Picture) }
const ChangeRow = Schema.Struct({ ...AppChange.omit("url", "before", "after").fields, ...pictures })
export const changeRows = table("app_changes", ChangeRow, { noun: "change", computed: shownView })

const ChangeState = Schema.Struct({
  ...AppChange.pick("id", "projectId", "key", "kind", "pattern", "disposition", "createdAt").fields,
  environmentId: Id,
  role: Schema.String,
  isCurrent: Schema.Boolean
})
export const changeStates = table("app_changes", ChangeState, { noun: "change" })
export const changeSightings = table(
  "app_changes",
  Schema.Struct({ ...ChangeState.fields, was: Schema.NullOr(Sighting), now: Schema.NullOr(Sighting) }),
  { noun: "change" }
)

export const radarPath = (projectId: string) => `/p/${projectId}/radar`

/** Gives rows the addresses of their pages and pictures. */
export const radarLinker = ({ workspaceId }: InWorkspace) =>
  Effect.map(Listener, ({ publicUrl }) => {
    const pageOf = (projectId: string) => `${publicUrl}/w/${workspaceId}${radarPath(projectId)}`
    return {
      scan: (row: Omit<RadarScan, "url">): RadarScan => ({
        ...row,
        url: `${pageOf(row.projectId)}?tab=scans&scan=${row.id}`
      }),
      change: ({ beforePicture, afterPicture, ...row }: typeof ChangeRow.Type): AppChange => {
        const screenshot = (side: string, picture: Picture | null) =>
          picture && {
            url: `${publicUrl}${apiPrefix}/changes/${row.id}/screenshots/${side}?workspace=${workspaceId}`,
            width: picture.width,
            height: picture.height
          }
        return {
          ...row,
          url: `${pageOf(row.projectId)}?change=${row.id}`,
          before: screenshot("before", beforePicture),
          after: screenshot("after", afterPicture)
        }
      }
    }
  })
