import type { LocatorUse } from "@vera/core"

/** The parameters of Playwright's protocol that matter here. */
export interface CallParams {
  readonly selector?: unknown
  /** Of a drag. */
  readonly source?: unknown
  readonly target?: unknown
  readonly expression?: string
  readonly isNot?: boolean
  readonly expectedNumber?: number
  readonly expectedText?: ReadonlyArray<unknown>
  readonly expectedValue?: { readonly value?: unknown }
  readonly state?: string
  readonly omitReturnValue?: boolean
  readonly value?: string
  readonly text?: string
}

const actions =
  /^(click|dblclick|tap|hover|focus|blur|(un)?check|fill|type|press|selectOption|setInputFile\w+|dispatchEvent|dragAndDrop|drop)$/

/** These answer at once, whether or not there is an element. */
export const neverWaits = /^(isVisible|isHidden|queryCount|querySelector(All)?|evalOnSelectorAll)$/

export const kindOfCall = (method: string, params: CallParams): LocatorUse["kind"] => {
  if (method === "waitForSelector" && (params.state === "hidden" || params.state === "detached")) return "absence"
  if (method !== "expect") return actions.test(method) ? "action" : "read"
  const { expression = "", isNot = false, expectedNumber, expectedText } = params
  const wantsNone =
    /^to\.be\.(hidden|detached)$/.test(expression) ||
    (expression === "to.have.count" && expectedNumber === 0) ||
    (expression.endsWith(".array") && expectedText?.length === 0)
  return wantsNone === isNot ? "assertion" : "absence"
}
