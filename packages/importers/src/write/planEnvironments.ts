import { type Environment, isLoopback } from "@vera/core"
import type { Config } from "@vera/impact"
import type { Conversion, Needs } from "../Conversion.ts"
import type { ImportReport } from "../ImportReport.ts"
import { FileNames, slug } from "./FileNames.ts"

export type AllNeeds = Pick<Conversion, "environment" | "environments">

interface ConfigEdit {
  readonly path: ReadonlyArray<string | number>
  readonly value: unknown
}

const hostLike = /^https?:\/\/|^[\w-]+(\.[\w-]+)+(:\d+)?(\/|$)/i

const staysHere = ({ baseUrl, variables, origins = [] }: Needs) =>
  [baseUrl ?? "localhost", ...origins, ...Object.values(variables).filter((it) => hostLike.test(it))].every(isLoopback)

const sameUrl = (a: string | undefined, b: string | undefined) => a?.replace(/\/$/, "") === b?.replace(/\/$/, "")

/**
 * Adds what the tests need to the config, and changes no setting that is there. A host on another machine goes only
 * into an environment that must be asked for by name.
 *
 * @param canBeDefault false if a default base URL would redirect tests that the repository has already
 */
export const planEnvironments = (conversion: AllNeeds, config: Config, canBeDefault: boolean) => {
  const all = new Map(Object.entries(config.environments ?? {}))
  const names = new FileNames(all.keys())
  const edits: Array<ConfigEdit> = []
  const defaults = () => [...all].filter(([, it]) => it.default !== false).map(([name]) => name)
  const { secrets } = conversion.environment

  const extend = (name: string, needs: Needs) => {
    const old = all.get(name) ?? {}
    const set = (path: ConfigEdit["path"], value: unknown) =>
      edits.push({ path: ["environments", name, ...path], value })
    for (const [key, value] of Object.entries(needs.variables))
      if (!Object.hasOwn(old.variables ?? {}, key)) set(["variables", key], value)
    const grow = (key: "secrets" | "origins") => {
      const added = (needs[key] ?? []).filter((it) => !old[key]?.includes(it))
      for (const item of added) set([key, -1], item)
      return [...(old[key] ?? []), ...added]
    }
    all.set(name, { ...old, secrets: grow("secrets"), origins: grow("origins") })
  }
  const place = (needs: Needs, title?: string) => {
    const isLocal = staysHere(needs) && !title
    const [fitting] =
      [...all].find(([name, it]) => {
        if (title)
          return (
            name.startsWith(slug(title)) &&
            it.default === false &&
            (name === slug(title) || sameUrl(it.baseUrl, needs.baseUrl))
          )
        if (!needs.baseUrl && isLocal) return it.default !== false
        const isWhole = Object.keys(needs.variables).every((key) => it.variables?.[key] !== undefined)
        return sameUrl(it.baseUrl, needs.baseUrl) && (isLocal || it.default === false || isWhole)
      }) ?? []
    const isDefault = isLocal && defaults().length === 0 && (canBeDefault || !needs.baseUrl)
    const host = needs.baseUrl && new URL(needs.baseUrl).host
    const name = fitting ?? names.claim(isDefault ? "local" : slug(title ?? host ?? "imported"))
    if (!fitting) {
      const value: Environment = {
        default: isDefault ? undefined : false,
        baseUrl: needs.baseUrl,
        headers: needs.headers
      }
      edits.push({ path: ["environments", name], value })
      all.set(name, value)
    }
    extend(name, { ...needs, secrets })
    return name
  }

  const main = conversion.environment
  const named = Object.entries(conversion.environments ?? {})
  const hasNeeds = main.baseUrl || secrets.length > 0 || Object.keys(main.variables).length > 0
  const isRepeated = !staysHere(main) && named.some(([, it]) => sameUrl(it.baseUrl, main.baseUrl))
  const placed = [
    ...(hasNeeds && !isRepeated ? [place(main)] : []),
    ...named.map(([title, needs]) => {
      const isMain = sameUrl(needs.baseUrl, main.baseUrl)
      return place(isMain ? { ...main, variables: { ...main.variables, ...needs.variables } } : needs, title)
    })
  ]
  // The tests may run against the user's own app too.
  const [sole, ...others] = defaults()
  if (sole && others.length === 0) extend(sole, { variables: {}, secrets })
  const environments: ImportReport["environments"] = placed.map((name) => ({
    name,
    baseUrl: all.get(name)?.baseUrl,
    isDefault: name === sole && others.length === 0
  }))
  return { edits, environments }
}
