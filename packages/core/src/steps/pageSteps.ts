import * as Schema from "effect/Schema"
import { action, Milliseconds, record } from "./action.ts"
import { field, Json, Matcher } from "./Matcher.ts"
import { Pattern, Target } from "./Target.ts"

const Point = Schema.Struct({ x: Schema.JsonNumber, y: Schema.JsonNumber })
const Coordinate = Schema.Union(Schema.JsonNumber, Schema.String)
const force = field(Schema.Boolean, "Acts without waiting for the element to be visible, still and uncovered")
const position = field(Point, "Pixels from the element's top left corner. By default, its middle")
const waitUntil = field(Schema.Literal("commit", "domcontentloaded", "load", "networkidle"), "By default, load")

/** A file that lies beside the test, or one given in full. */
export const FileSource = Schema.Union(
  Schema.String,
  Schema.Struct({
    name: Schema.String,
    contentType: Schema.optional(Schema.String),
    text: Schema.optional(Schema.String),
    base64: Schema.optional(Schema.String)
  })
).annotations({ identifier: "File" })
export type FileSource = typeof FileSource.Type

const Choice = Schema.Union(
  Schema.String,
  Schema.Struct({
    value: Schema.optional(Schema.String),
    label: Schema.optional(Schema.String),
    index: Schema.optional(Schema.NonNegativeInt)
  })
)

/** The steps that act on a page. */
export const pageSteps = [
  action("goto", "Opens a URL, which may be relative to the base URL", {
    url: Schema.String,
    waitUntil,
    failOnStatus: field(Schema.Boolean, "Fails if the page answers 400 or above. False allows any status")
  }),
  action("reload", "Reloads the page", { waitUntil }),
  action("back", "Goes back in history", {}),
  action("forward", "Goes forward in history", {}),
  action("click", "Clicks an element", {
    target: Target,
    button: field(Schema.Literal("left", "right", "middle"), "By default, left"),
    count: field(Schema.Int.pipe(Schema.between(1, 10)), "2 is a double click"),
    modifiers: field(Schema.Array(Schema.Literal("Alt", "Control", "ControlOrMeta", "Meta", "Shift")), "Keys to hold"),
    position,
    force
  }),
  action("tap", "Taps an element on a touch device", { target: Target, position, force }),
  action("hover", "Moves the pointer over an element", { target: Target, position, force }),
  action("fill", "Replaces a field's value", { target: Target, value: Schema.String, force }),
  action("type", "Types text key by key, at the caret", {
    target: field(Target, "By default, the focused element"),
    text: Schema.String,
    append: field(
      Schema.Boolean,
      "Types after what the field holds. By default, a field without the focus is typed into from its start"
    ),
    delayMs: field(Milliseconds, "The pause between keys")
  }),
  action("press", "Presses a key, such as Enter or Control+A", {
    target: field(Target, "By default, the focused element"),
    key: Schema.String
  }),
  action("key", "Holds a key down, or lets it go", { key: Schema.String, do: Schema.Literal("down", "up") }),
  action("mouse", "Works the mouse, whatever is under it", {
    do: Schema.Literal("move", "down", "up", "click", "wheel"),
    x: field(Coordinate, "Where it moves first, in pixels of the viewport. For `wheel`, how far it scrolls"),
    y: Schema.optional(Coordinate),
    button: field(Schema.Literal("left", "right", "middle"), "By default, left"),
    count: field(Schema.Int.pipe(Schema.between(1, 1000)), "The number of clicks, or of stages in a move")
  }),
  action("select", "Chooses options of a select, by value or label", {
    target: Target,
    value: Schema.Union(Choice, Schema.Array(Choice)),
    force
  }),
  action("check", "Checks a checkbox or radio button", { target: Target, force }),
  action("uncheck", "Unchecks a checkbox", { target: Target, force }),
  action("focus", "Focuses an element", { target: Target }),
  action("blur", "Takes the focus from an element", { target: Target }),
  action("scroll", "Scrolls an element into view, or its content or the page to a point", {
    target: Schema.optional(Target),
    to: field(Point, "The scroll position, in pixels")
  }),
  action("drag", "Drags an element onto another", { target: Target, to: Target, force }),
  action("dispatch", "Sends a DOM event to an element", {
    target: Target,
    event: Schema.String,
    init: field(record(Json), "The event's properties")
  }),
  action("upload", "Gives files to a file input, or to the chooser that a click on the target opens", {
    target: Target,
    files: Schema.Array(FileSource)
  }),
  action("download", "Waits for a download and checks it", {
    target: field(Target, "Clicked to start it. Without one, the step before started it"),
    fileName: field(Matcher, "The name that the browser suggests"),
    text: field(Matcher, "The file's content"),
    as: field(Schema.String, "A variable for the content")
  }),
  action("dialog", "Says how to answer the next alert, confirm or prompt. Others are dismissed", {
    accept: field(Schema.Boolean, "By default, true"),
    text: field(Schema.String, "The answer to a prompt"),
    always: field(Schema.Boolean, "Answers every later dialog so")
  }),
  action("openTab", "Opens a tab and turns to it", { url: Schema.optional(Schema.String) }),
  action("switchTab", "Turns to another tab, waiting for it to open. By default, the newest not yet visited", {
    index: field(Schema.Int, "In the order of opening: 0 is the first and -1 the last"),
    url: Schema.optional(Pattern),
    title: Schema.optional(Pattern)
  }),
  action("closeTab", "Closes the tab and turns to the one before", {}),
  action("viewport", "Resizes the page", {
    width: Schema.Int.pipe(Schema.between(1, 10_000)),
    height: Schema.Int.pipe(Schema.between(1, 10_000))
  }),
  action("setCookie", "Sets a cookie for the app", {
    name: Schema.String,
    value: Schema.String,
    url: field(Schema.String, "By default, the base URL")
  }),
  action("clearCookies", "Removes cookies", { name: field(Schema.String, "By default, all") }),
  action("permissions", "Grants permissions, such as clipboard-read", { grant: Schema.Array(Schema.String) }),
  action("script", "Runs JavaScript in the page, as the body of an async function of `args` and `element`", {
    code: Schema.String.annotations({ description: "Never interpolated: pass values through `args`" }),
    args: Schema.optional(Json),
    target: field(Target, "Becomes `element`"),
    all: field(Schema.Boolean, "Gives every match of the target as `elements`, and waits for none"),
    expect: field(Matcher, "What it must return. The script runs again until it does"),
    as: field(Schema.String, "A variable for what it returns"),
    secret: field(Schema.Boolean, "Keeps what it returns out of every output"),
    onLoad: field(Schema.Boolean, "Runs it at the start of every later document, and not now")
  }),
  action("screenshot", "Keeps a picture", {
    name: Schema.optional(Schema.String),
    target: Schema.optional(Target),
    fullPage: Schema.optional(Schema.Boolean)
  }),
  action("wait", "Waits for a time, or for the page to reach a state. Prefer `expect`", {
    ms: Schema.optional(Milliseconds),
    until: Schema.optional(Schema.Literal("domcontentloaded", "load", "networkidle"))
  })
] as const
