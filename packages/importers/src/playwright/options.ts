import { basename } from "node:path"
import { fixedNumber, itemsOf, member, milliseconds } from "../code/language/members.ts"
import type { Spec, Stage } from "../code/suite/Framework.ts"
import { Host, isRecord, record, refuse, type Value } from "../code/value/Value.ts"

/** The options of `use` that bear on what a test does, in the order in which they are asked for. */
export const contextOptions =
  "baseURL device viewport locale timezoneId colorScheme userAgent hasTouch geolocation testIdAttribute actionTimeout permissions storageState extraHTTPHeaders httpCredentials offline javaScriptEnabled".split(
    " "
  )

/** Stands for Playwright's list of devices. A desktop's is only its size. */
export const devices = new Host("devices", {
  get: (name) => ({
    value: record(
      name.startsWith("Desktop")
        ? { viewport: record({ width: 1280, height: 720 }) }
        : { device: name, viewport: undefined }
    )
  })
})

/** Gives a test the fields and first steps that its options call for. */
export const applyOptions = ({ run, note }: Spec, { fields }: Stage, given: Readonly<Record<string, Value>>): void => {
  const get = (name: string) => run.fixed(given[name]) ?? undefined
  const text = (name: string) => {
    const value = get(name)
    return value === undefined || typeof value === "string" ? value : refuse(value, `The option "${name}"`)
  }
  const numbers = <const Key extends string>(name: string, a: Key, b: Key) => {
    const value = get(name)
    const read = (key: Key) => fixedNumber(run, member(run, value, key), `The option "${name}"`)
    return value === undefined ? undefined : ({ [a]: read(a), [b]: read(b) } as Record<Key, number>)
  }
  const scheme = text("colorScheme")
  const emulate = {
    ...fields.emulate,
    ...JSON.parse(
      JSON.stringify({
        device: text("device"),
        viewport: numbers("viewport", "width", "height"),
        locale: text("locale"),
        timezone: text("timezoneId"),
        colorScheme: scheme === "dark" || scheme === "light" ? scheme : undefined,
        userAgent: text("userAgent"),
        hasTouch: get("hasTouch") === true || undefined,
        geolocation: numbers("geolocation", "latitude", "longitude")
      })
    )
  }
  fields.emulate = Object.keys(emulate).length > 0 ? emulate : undefined
  fields.testIdAttribute = text("testIdAttribute") ?? fields.testIdAttribute
  fields.actionTimeoutMs = milliseconds(run, get("actionTimeout")) || fields.actionTimeoutMs
  const grant = itemsOf(run, get("permissions") ?? []).map((it) => run.text(it))
  if (grant.length > 0) run.emit({ action: "permissions", grant })

  const state = get("storageState")
  if (typeof state === "string") {
    fields.role = basename(state)
      .replace(/\.json$/, "")
      .replace(/[^\w-]+/g, "-")
    note(
      `The session in ${basename(state)} is the role "${fields.role}": capture it with \`vera-agent role capture\``,
      ""
    )
  } else if (
    isRecord(state) &&
    ["cookies", "origins"].every((key) => itemsOf(run, member(run, state, key) ?? []).length === 0)
  )
    fields.role = null
  else if (state !== undefined) refuse(state, 'The option "storageState"')
  for (const name of ["extraHTTPHeaders", "httpCredentials", "offline"])
    if (get(name)) run.lose(`The option "${name}" has no counterpart in steps`)
  if (get("javaScriptEnabled") === false) run.lose("Steps cannot turn JavaScript off")
}
