import { union } from "../map/Rows.ts"
import type { Impact } from "./Impact.ts"
import type { Project } from "./Project.ts"

const asksAboutBrowser =
  /userAgent|navigator\.vendor|CSS\.supports|firefox|gecko|safari|isWebkit|polyfill|["'] in (window|navigator|document|globalThis|self|\w+\.prototype)\b|(typeof |!|\(|=\s*)(window|navigator|globalThis|self)\.\w+\s*(\?|&&|\|\||[!=]==? ["']?(undefined|function))|if \(!?(window|navigator)\.\w+\)/i

/** Only Chromium is recorded. Where code asks which browser runs it, the others may run what no footprint holds. */
export const reachOtherBrowsers = async (project: Project, impact: Impact): Promise<void> => {
  if (!project.hasOtherBrowsers || impact.everything || impact.unreached.length === 0) return
  const { evidence, graph, outlines } = project
  const near = [impact.path, ...graph.loadersOf(impact.path)]
  const asking = await Promise.all(
    near.map(async (path) => (asksAboutBrowser.test((await outlines.text(path)) ?? "") ? [path] : []))
  )
  const rows = union(asking.flat().map((path) => evidence.used("browser", path)))
  impact.find(rows, "blind", "Firefox or WebKit may run code here that Chromium does not")
}
