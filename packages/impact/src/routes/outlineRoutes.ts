import { outlineExpress } from "./outlineExpress.ts"
import { outlinePython } from "./outlinePython.ts"
import type { RouteOutline } from "./RouteOutline.ts"

export type { RouteOutline }

/** Only the extension of `path` matters. Throws when the text cannot be parsed. */
export const outlineRoutes = (path: string, text: string): RouteOutline => {
  const clean = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n")
  const outline = path.endsWith(".py") ? outlinePython(clean) : outlineExpress(path, clean)
  // A name that is defined twice cannot be followed.
  const names = [...outline.routers, ...outline.bodies].map(({ name }) => name).sort()
  const twice = names.filter((name, i) => name === names[i + 1]).map((name) => `#${name}`)
  const roots = new Set(names.map((name) => name.split("/")[0]))
  const matters = (use: string) => !use.startsWith("#") || roots.has(use.slice(1).split("/")[0])
  return { ...outline, uses: [...new Set([...outline.uses.filter(matters), ...twice])] }
}
