/** A test's name after those of the groups around it, which its id holds. */
export const titleOf = ({ id = "", name }: { readonly id?: string | undefined; readonly name: string }): string =>
  id.split(" › ").slice(1).join(" › ").replace(/\\(.)/g, "$1") || name
