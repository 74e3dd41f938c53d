import { partsOfTestId } from "@vera/core/plain"

/** A test's name after those of the groups around it, which its id holds. */
export const titleOf = ({ id = "", name }: { readonly id?: string | undefined; readonly name: string }): string =>
  partsOfTestId(id).slice(1).join(" › ") || name
