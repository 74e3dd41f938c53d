import { member } from "../language/members.ts"
import type { Run } from "../Run.ts"
import { Host, Obj, Unknown, type Value } from "../value/Value.ts"

const prototype = new Obj()

export const errorType = (): Host => {
  const make = ([message]: Array<Value>, self = new Obj(prototype)) =>
    self.define("message", message).define("stack", "")
  return new Host("Error", {
    construct: make,
    call: (args) => make(args),
    get: () => ({ value: new Unknown("", "inert") })
  }).define("prototype", prototype)
}

/** What a `catch` is given. It is an `Error` and of no narrower class, so code that forgives only some errors forgives none. */
export const caughtError = (): Obj => {
  const unknown = new Unknown("What a caught error says is not known to steps", "inert")
  return new Obj(prototype)
    .define("message", unknown)
    .define("name", unknown)
    .define("stack", unknown)
    .define("code", unknown)
}

export const messageOf = (run: Run, thrown: Value): Value =>
  thrown instanceof Obj ? member(run, thrown, "message") : thrown
