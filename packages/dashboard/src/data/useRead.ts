import { keepPreviousData, useInfiniteQuery, useQuery, useSuspenseQuery } from "@tanstack/react-query"
import type { Connection, InputOf, OutputOf, Page, Paging, Route } from "@vera/sdk/api"
import { call, useConnection } from "./call.ts"

interface Options<Output> {
  /** Reads again this often, while it gives a number and the tab is in view. */
  readonly everyMs?: number | ((latest: Output) => number | false)
}

const queryOf = <R extends Route>(
  connection: Connection,
  route: R,
  input: InputOf<R>,
  { everyMs }: Options<OutputOf<R>>
) => ({
  queryKey: [route.name, connection.workspaceId, input],
  queryFn: ({ signal }: { signal: AbortSignal }): Promise<OutputOf<R>> => call(connection, route, input, signal),
  refetchInterval: ({ state: { data } }: { state: { data: OutputOf<R> | undefined } }) =>
    typeof everyMs === "function" ? data !== undefined && everyMs(data) : everyMs
})

/** What a page cannot be drawn without. The page before stays until it is here, and a refusal replaces the page. */
export const useRead = <R extends Route>(
  route: R,
  input: InputOf<R>,
  options: Options<OutputOf<R>> = {}
): OutputOf<R> => useSuspenseQuery(queryOf(useConnection(), route, input, options)).data

/** What may come later, for `Loaded`. With `false` for an input, it reads nothing. */
export const usePeek = <R extends Route>(route: R, input: InputOf<R> | false, options: Options<OutputOf<R>> = {}) =>
  useQuery<OutputOf<R>>({
    ...queryOf(useConnection(), route, input, options),
    enabled: input !== false,
    ...(input !== false && { placeholderData: (previous: OutputOf<R>) => previous })
  })

export interface Pages<Item> {
  /** Undefined until the first page is here. */
  readonly items: ReadonlyArray<Item> | undefined
  readonly error: Error | null
  readonly hasMore: boolean
  readonly isFetchingMore: boolean
  readonly fetchMore: () => void
}

/** A list, page by page, for `PagedTable`. When the input changes, the old items stay until the new are here. */
export const usePages = <Input extends Paging, Item, Output extends Page<Item>>(
  route: Route<Input, Output> & { readonly output: { readonly Type: Page<Item> } },
  input: NoInfer<Input>,
  {
    everyMs,
    version
  }: Options<ReadonlyArray<Item>> & { /** Reads again when this changes. */ readonly version?: unknown } = {}
): Pages<Item> => {
  const connection = useConnection()
  const itemsOf = (pages: Array<Page<Item>>) => pages.flatMap(({ items }) => items)
  const query = useInfiniteQuery({
    queryKey: [route.name, connection.workspaceId, input, "pages", version],
    queryFn: ({ pageParam, signal }) => call(connection, route, { ...input, cursor: pageParam || undefined }, signal),
    initialPageParam: "",
    getNextPageParam: ({ nextCursor }: Page<Item>) => nextCursor,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state: { data } }) =>
      typeof everyMs === "function" ? data !== undefined && everyMs(itemsOf(data.pages)) : everyMs
  })
  return {
    items: query.data && itemsOf(query.data.pages),
    error: query.error,
    hasMore: query.hasNextPage,
    isFetchingMore: query.isFetchingNextPage,
    fetchMore: () => void query.fetchNextPage()
  }
}
