/** Playwright writes a tag as `@smoke`. It is the same tag as `smoke`. */
export const plainTags = (tags: ReadonlyArray<string>) => [...new Set(tags.map((tag) => tag.replace(/^@/, "")))]
