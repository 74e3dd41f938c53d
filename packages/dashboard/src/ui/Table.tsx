import type { ReactNode } from "react"
import { Link } from "wouter"
import type { Pages } from "../data/useRead.ts"
import { Button } from "./Button.tsx"
import { Loaded } from "./Loaded.tsx"

export interface Column<Item> {
  readonly header: string
  readonly cell: (item: Item) => ReactNode
  /** `main` takes the spare width and holds the row's link. A phone hides `detail`. `actions` shows no header. */
  readonly kind?: "main" | "detail" | "actions"
}

interface Props<Item> {
  readonly label: string
  readonly columns: ReadonlyArray<Column<Item> | false>
  readonly keyOf: (item: Item) => string
  /** Makes the whole row a link. */
  readonly hrefOf?: (item: Item) => string
  /** In place of a table without rows. */
  readonly empty?: ReactNode
}

export const byId = ({ id }: { readonly id: string }) => id

export const Table = <Item,>({
  label,
  items,
  keyOf,
  hrefOf,
  empty,
  ...rest
}: Props<Item> & { items: ReadonlyArray<Item> }) => {
  const columns = rest.columns.filter((column) => column !== false)
  if (items.length === 0) return empty
  return (
    <div className="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ header, kind }) => (
              <th key={header} scope="col" data-kind={kind}>
                <span className={kind === "actions" ? "visually-hidden" : undefined}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item) => (
            <tr key={keyOf(item)}>
              {columns.map(({ header, kind, cell }) => (
                <td key={header} data-kind={kind}>
                  {kind === "main" && hrefOf ? (
                    <Link className="row-link" href={hrefOf(item)}>
                      {cell(item)}
                    </Link>
                  ) : (
                    cell(item)
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

export const ShowMore = ({ pages }: { pages: Pages<unknown> }) =>
  pages.hasMore && (
    <Button className="show-more" isBusy={pages.isFetchingMore} onClick={pages.fetchMore}>
      Show more
    </Button>
  )

/** A table of what `usePages` reads. */
export const PagedTable = <Item,>({ pages, ...props }: Props<Item> & { pages: Pages<Item> }) => (
  <Loaded query={{ data: pages.items, error: pages.error }}>
    {(items) => (
      <>
        <Table {...props} items={items} />
        <ShowMore pages={pages} />
      </>
    )}
  </Loaded>
)
