import { api, type Route } from "@vera/sdk/api"
import { Redirect, useParams } from "wouter"
import { useRead } from "../data/useRead.ts"
import { NotFound } from "./Boundary.tsx"
import { useAddress } from "./Navigation.tsx"
import { useWorkspace } from "./place.ts"

/** By the noun in the link: the route that reads one, whose only input is its id. */
const readers = new Map<string, Route>([
  ["runs", api.runs.get],
  ["suite-runs", api.suiteRuns.get],
  ["tests", api.tests.get],
  ["issues", api.issues.get]
])

const Forward = ({ route, noun, id }: { route: Route; noun: string; id: string }) => {
  const { projectId } = useRead(route, Object.fromEntries(Object.keys(route.fields).map((field) => [field, id])))
  return <Redirect to={`${useWorkspace().path}/p/${projectId}/${noun}/${id}${useAddress().search}`} replace />
}

/** The links that the server gives out name a workspace and an id, but no project. */
export default function InItsProject() {
  const { noun = "", id = "" } = useParams()
  const route = readers.get(noun)
  return route ? <Forward route={route} noun={noun} id={id} /> : <NotFound />
}
