import * as Schema from "effect/Schema"
import { action, Milliseconds, record } from "./action.ts"
import { field, Json, Matcher } from "./Matcher.ts"
import { FileSource } from "./pageSteps.ts"
import { Pattern } from "./Target.ts"

const messageFields = {
  headers: field(record(Matcher), "By header name, in any case"),
  json: field(record(Matcher), "By path in the JSON body, such as `items[0].id`. `$` is the whole body"),
  text: field(Matcher, "The body as text")
}

export const ResponseCheck = Schema.Struct({
  status: field(Matcher, "The status code"),
  ...messageFields,
  durationMs: field(Matcher, "The time that the response took")
}).annotations({ identifier: "ResponseCheck" })
export type ResponseCheck = typeof ResponseCheck.Type

const store = field(
  record(Schema.String),
  "Variables to set, each from a path in the response: `status`, `text`, `headers.location`, `json.items[0].id`, or `$` for all. `body` is the JSON or else the text, and `awaitRequest` also has `request.body` and the like"
)
const secret = field(Schema.Boolean, "Keeps what it stores out of every output")
const url = "A glob or regular expression for the URL. A glob that starts with / is relative to the base URL"
const method = field(Schema.String, "By default, any")
const Values = record(Schema.Union(Schema.String, Schema.Array(Schema.String)))

/** The steps that send, fake or await requests. */
export const networkSteps = [
  action("http", "Sends a request with the page's cookies. Unless `expect.status` is given, 400 and above fail", {
    method: field(Schema.String, "By default, GET"),
    url: Schema.String,
    query: field(Values, "Added to the URL"),
    headers: Schema.optional(record(Schema.String)),
    auth: field(Schema.Struct({ username: Schema.String, password: Schema.String }), "Basic authentication"),
    json: field(Json, "A JSON body"),
    form: field(Values, "A URL-encoded body"),
    multipart: field(record(Schema.Union(Schema.String, Schema.Struct({ file: FileSource }))), "A multipart body"),
    body: field(Schema.String, "A body, as it is"),
    followRedirects: field(Schema.Boolean, "By default, true"),
    expect: Schema.optional(ResponseCheck),
    store,
    secret
  }),
  action("stub", "Answers the page's later requests in the app's place", {
    url: Pattern.annotations({ description: url }),
    method,
    status: field(Schema.Int.pipe(Schema.between(100, 599)), "By default, 200"),
    headers: Schema.optional(record(Schema.String)),
    json: Schema.optional(Json),
    body: Schema.optional(Schema.String),
    abort: field(Schema.Boolean, "Fails the request, as a lost connection does"),
    delayMs: Schema.optional(Milliseconds),
    times: field(Schema.Int.pipe(Schema.positive()), "By default, always"),
    as: field(Schema.String, "A name for `awaitRequest`")
  }),
  action("watchRequest", "Names the page's later requests, for `awaitRequest`", {
    url: Pattern.annotations({ description: url }),
    method,
    as: Schema.String
  }),
  action("awaitRequest", "Waits for the response to the next request that fits, and checks both", {
    name: field(Schema.String, "The `as` of a `stub` or `watchRequest`"),
    url: field(Pattern, `${url}. It counts requests from the start of the last action`),
    method,
    request: field(Schema.Struct({ url: Schema.optional(Matcher), ...messageFields }), "What was sent"),
    expect: Schema.optional(ResponseCheck),
    store,
    secret
  })
] as const
