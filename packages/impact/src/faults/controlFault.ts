import * as Option from "effect/Option"
import { isConfiguration, isScript } from "../fileKinds.ts"
import type { Project } from "../reach/Project.ts"
import { startSite, throwing } from "./codeSites.ts"
import { type Fault, faultsAt } from "./Fault.ts"
import { isEditable } from "./isEditable.ts"

/**
 * A fault that no suite should survive: every script that the browser, or the server, loads throws. Undefined if the
 * tests load none there.
 */
export const controlFault = async (project: Project, side: "browser" | "server"): Promise<Fault | undefined> => {
  const { evidence, outlines } = project
  const isUnmapped = side === "browser" && evidence.members("gaps", side).includes("no-source-map")
  const paths = [...outlines.snapshot.files.keys()].filter(
    (path) =>
      isScript(path) &&
      isEditable(project, path) &&
      !isConfiguration(path) &&
      (evidence.knows(side, path) || (isUnmapped && /app|stray/.test(project.roleOf(path))))
  )
  const statement = `if (${side === "browser" ? "" : "!"}Reflect.has(globalThis, "location")) { ${throwing} }`
  const faults = await Promise.all(
    paths.map(async (path) => {
      const text = (await outlines.text(path)) ?? ""
      const sites = Option.liftThrowable(startSite)(path, text, statement, "it throws at load")
      return faultsAt(
        "effect",
        path,
        text,
        Option.getOrElse(sites, () => [])
      )
    })
  )
  const [first] = faults.flat()
  return first && { ...first, id: `control ${side}`, edits: faults.flat().flatMap((it) => it.edits) }
}
