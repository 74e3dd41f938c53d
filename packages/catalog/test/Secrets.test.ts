import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { Secrets } from "../src/secrets/Secrets.ts"
import { secretsOf } from "../src/secrets/secretsOf.ts"

it("masks a listed variable whose name was typed with a slip", () => {
  const env = { DOOR_CODE: "4711", SHOP: "corner" }
  for (const name of ["DOOR_CODE", " DOOR_CODE ", "door_code", "DOOR_CODE."])
    expect(new Secrets([env], [name]).mask("4711 corner"), name).toBe("*** corner")
})

it.each([
  ["postgres://app:Db%40pass-w0rd@db/app", "Db@pass-w0rd"],
  ["mongodb://app:Db-pass-w0rd@one:27017,two:27017/app", "Db-pass-w0rd"],
  ["Server=db;User Id=sa;Password=Db pass w0rd;", "Db pass w0rd"],
  ["https://maps.example/v1?api_key=mapsK3y9Zx81", "mapsK3y9Zx81"],
  ["otpauth://totp/Shop?secret=JBSWY3DPEHPK3PXP&issuer=Shop", "jbsw y3dp ehpk 3pxp"]
])("masks the credential in %s by itself, whether or not the variable is listed", (value, credential) => {
  for (const names of [[], ["SERVICE"]])
    expect(new Secrets([{ SERVICE: value }], names).mask(`app: ${credential}`)).toBe("app: ***")
})

it("masks a password whose quotes CSV or SQL doubled", () => {
  expect(new Secrets([{ PASSWORD: `it's "so" long` }]).mask(`it's ""so"" long,it''s "so" long`)).toBe("***,***")
})

it("leaves the words of settings and stock passwords readable", () => {
  const env = { AUTH_PROVIDER: "credentials", DB_PASSWORD: "password", DB: "postgres://postgres:postgres@db/app" }
  const title = "postgres keeps the credentials and the password"
  expect(new Secrets([env]).mask(title)).toBe(title)
})

it("knows the secrets of a folder's env files without git, and not the placeholders of an example", () => {
  const root = mkdtempSync(join(tmpdir(), "vera-env-"))
  onTestFinished(() => rmSync(root, { recursive: true }))
  writeFileSync(join(root, ".env.local"), "MAIL_API_KEY=plainletters")
  writeFileSync(join(root, ".env.example"), "MAIL_API_KEY=required")
  expect(secretsOf({ root }).mask("plainletters required")).toBe("*** required")
})
