import { expect, it } from "vitest"
import { Secrets } from "../src/secrets/Secrets.ts"

it("masks a listed variable whose name was typed with a slip", () => {
  const env = { DOOR_CODE: "4711", SHOP: "corner" }
  for (const name of ["DOOR_CODE", " DOOR_CODE ", "door_code", "DOOR_CODE."])
    expect(new Secrets([env], [name]).mask("4711 corner"), name).toBe("*** corner")
})
