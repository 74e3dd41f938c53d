/** Headers that go with every request to one origin, and with no other. They hold secrets. */
export interface OriginHeaders {
  readonly origin: string
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string>>
}

export const headersFor = (given: OriginHeaders | undefined, url: string | URL): OriginHeaders["headers"] =>
  given && URL.parse(`${url}`)?.origin === given.origin ? given.headers : {}
