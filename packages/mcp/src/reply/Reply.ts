import type { Page } from "@vera/sdk/api"

/** A tool's answer, which the client gets as JSON. */
export interface Reply {
  /** All that a page, a model or a reporter wrote goes here. As JSON it cannot break out of the field. */
  readonly untrusted?: Readonly<Record<string, unknown>> | undefined
  /** Sent beside the JSON, in base64. */
  readonly image?: { readonly data: string; readonly mimeType: string } | undefined
  readonly next?: string | undefined
  readonly [field: string]: unknown
}

export const pageSize = 25

export const some = <A>(items: ReadonlyArray<A> | undefined): ReadonlyArray<A> | undefined =>
  items?.length ? items : undefined

/** The first items, and a count of the others in their place. */
export const capped = <A>(items: ReadonlyArray<A>, most = pageSize): ReadonlyArray<A | string> =>
  items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items

/** A list, with the `cursor` that gives its next page if it has one. */
export const paged = <A>(noun: string, { items, nextCursor }: Page<A>, view: (item: A) => unknown): Reply => ({
  [noun]: items.map(view),
  cursor: nextCursor ?? undefined
})
