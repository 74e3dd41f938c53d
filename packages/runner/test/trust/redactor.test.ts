import { Secrets } from "@vera/catalog/inside"
import * as fc from "effect/FastCheck"
import { describe, expect, it } from "vitest"
import { learnHeaders, learnSent, learnSession, learnText, learnValue } from "../../src/secrets/learn.ts"
import { maskPrinted, maskPrintedStream } from "../../src/secrets/maskPrinted.ts"

const named = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" }
const hex = (character, width) => character.charCodeAt(0).toString(16).padStart(width, "0")
const escapings = {
  none: (text) => text,
  url: encodeURIComponent,
  lowerCaseUrl: (text) => encodeURIComponent(text).replace(/%[\dA-F]{2}/g, (it) => it.toLowerCase()),
  strictUrl: (text) => encodeURIComponent(text).replace(/[!'()*~]/g, (it) => `%${hex(it, 2)}`),
  html: (text) => text.replace(/[&<>"']/g, (it) => named[it]),
  numericHtml: (text) => text.replace(/[^\w ]/gu, (it) => `&#x${it.codePointAt(0).toString(16)};`),
  json: (text) => JSON.stringify(text).slice(1, -1),
  asciiJson: (text) => text.replace(/[^\w ]/g, (it) => `\\u${hex(it, 4)}`)
}
const escaping = fc.constantFrom(...Object.keys(escapings))
const secret = fc
  .array(fc.constantFrom(..."abcXYZ019 &<>\"'/\\%+=?#;-_.~!é密😀"), { minLength: 8, maxLength: 40 })
  .map((characters) => `s${characters.join("")}t`)
const knowing = (...values) => {
  const secrets = new Secrets([])
  for (const value of values) secrets.add(value)
  return secrets
}

describe("a redactor", () => {
  it("masks a secret under any two escapings, and nothing around it", () => {
    fc.assert(
      fc.property(secret, escaping, escaping, (value, inner, outer) => {
        const written = escapings[outer](escapings[inner](value))
        expect(knowing(value).mask(`before [${written}] after`)).toBe("before [***] after")
      }),
      { seed: 4, numRuns: 1500 }
    )
  })

  it("leaves too little of a secret inside any base64 text to read it", () => {
    const encoding = fc.constantFrom("base64", "base64url")
    fc.assert(
      fc.property(secret, fc.string(), fc.string(), encoding, escaping, (value, before, after, how, outer) => {
        const text = escapings[outer](Buffer.from(before + value + after).toString(how))
        const rest = knowing(value).mask(text).split("***")
        expect(rest.length).toBe(2)
        const around = escapings[outer]("+".repeat(Math.ceil(((before + after).length * 4) / 3) + 6))
        expect(rest.join("").length).toBeLessThanOrEqual(around.length)
      }),
      { seed: 4, numRuns: 300 }
    )
  })

  it("masks what is left of a secret that was cut short, and the whole of two that overlap", () => {
    const secrets = knowing("tok_4f9a8b7c6d5e4f3a2b1c0d9e8f", "abcdefgh12", "gh12345678")
    expect(secrets.mask("tok_4f9a8b7… tok_4f9a8b…1c0d9e8f abcdefgh12345678 tok_4f")).toBe("***… *** *** tok_4f")
  })

  it("finds among secrets that begin alike just what it finds of each alone", () => {
    const value = fc.stringMatching(/^eyJhbGci[ab.]{0,6}$/)
    const piece = fc.oneof(value, fc.constantFrom("…", "...", " ", "a"))
    const covered = (ranges) =>
      new Set(ranges.flatMap(([from, to]) => Array.from({ length: to - from }, (_, at) => from + at)))
    fc.assert(
      fc.property(fc.array(value), fc.array(piece), (values, pieces) => {
        const text = pieces.join("")
        expect(covered(knowing(...values).find(text))).toEqual(covered(values.flatMap((it) => knowing(it).find(text))))
      }),
      { seed: 4, numRuns: 300 }
    )
  })

  it("masks a very short secret only as a word", () => {
    expect(knowing("ab").mask("ab, a table, pin=ab")).toBe("***, a table, pin=***")
  })

  it("learns tokens, and leaves ordinary values readable", () => {
    const secrets = new Secrets([])
    learnHeaders(secrets, [
      { name: "Set-Cookie", value: "theme=dark; Path=/\nsession=member\nid=s%3Aq8Zr2Lm9Xw4Kp7Tn.Vb5; HttpOnly" },
      { name: "Cookie", value: "locale=en-GB; consent=analytics-only" },
      { name: "Authorization", value: `Basic ${btoa("ann:open-sesame")}` },
      { name: "X-Api-Key", value: "plainapikey" }
    ])
    learnValue(secrets, '{"accessToken":"abc-def-ghi","token_type":"Bearer","labels":{"password":"Password"}}')
    learnText(secrets, "/cb?code=x7Qm2Zp9Lk4Wd8Rt&page=checkout-2 eyJhbGciOiJub25lIn0.eyJzdWIiOjF9.c2ln")
    const stored = [
      { name: "user", value: '{"name":"Ann Example","k":"9f8e7d6c5b4a3f2e1d","seen":"2026-01-04T10:00:00Z"}' }
    ]
    learnSession(secrets, { cookies: [], origins: [{ origin: "http://a", localStorage: stored }] })

    const plain = "dark member en-GB analytics-only Bearer Password checkout-2 Ann Example 2026-01-04T10:00:00Z"
    expect(secrets.mask(plain)).toBe(plain)
    const tokens =
      "session=member q8Zr2Lm9Xw4Kp7Tn open-sesame plainapikey abc-def-ghi x7Qm2Zp9Lk4Wd8Rt 9f8e7d6c5b4a3f2e1d"
    expect(secrets.mask(`${tokens} eyJhbGciOiJub25lIn0.eyJzdWIiOjF9.c2ln`)).toMatch(/^(\*\*\* ?){8}$/)
  })

  it("learns the credentials in a multipart form", async () => {
    const [secrets, form] = [knowing(), new FormData()]
    for (const entry of Object.entries({ city: "Cologne", password: "grüne Wiese", api_key: "k3y-4f9a8b7c" }))
      form.set(...entry)
    learnSent(secrets, await new Response(form).text())
    expect(secrets.mask("Cologne, grüne Wiese, k3y-4f9a8b7c")).toBe("Cologne, ***, ***")
  })

  it("keeps its own secrets and those of live tests, and only the latest of the others", () => {
    const root = knowing("the-declared-one")
    const slow = root.scope()
    slow.add("of-a-test-that-still-runs")
    const token = (index) => `token-${index}-4f9a8b7c6d5e4f3a2b1c`
    for (let index = 0; index < 5000; index++) root.scope().add(token(index))
    const remembered = Array.from({ length: 5000 }, (_, index) => root.isIn(token(index)))
    expect(remembered.slice(-300)).not.toContain(false)
    expect(remembered.filter(Boolean).length).toBeLessThan(1000)
    expect(slow.mask("the-declared-one of-a-test-that-still-runs")).toBe("*** ***")
  })
})

describe("what a process prints", () => {
  it.each([
    ['  - cookie: theme=dark; prefs={"a":1}; shop=plainword', "  - cookie: ***; prefs=***; shop=***"],
    ["set-cookie: a=1; Path=/,shop=plainword; HttpOnly", "set-cookie: ***; Path=/,shop=***; HttpOnly"],
    ["[WebServer] { cookie: 'a=1; shop=plainword', host: 'a' }", "[WebServer] { cookie: '***; shop=***', host: 'a' }"],
    ['Received: "shop=q8Zr2Lm9Xw4Kp7Tn; HttpOnly"', 'Received: "shop=***; HttpOnly"'],
    ["Authorization: Digest nc=1, response=abc", "Authorization: Digest ***"],
    ["x-api-key: plain", "x-api-key: ***"],
    ["Session: started, content-type: text/plain", "Session: started, content-type: text/plain"]
  ])("%s", (printed, masked) => {
    const withoutFirstName = (text) => text.replace(/(?<=cookie: '?)\w+=\*/, "*")
    expect(withoutFirstName(maskPrinted(knowing(), printed))).toBe(masked)
  })

  it("holds no cookie or token, whatever its colours and wherever a chunk ends", () => {
    const bytes = Buffer.from(
      "→ GET /cb?token=t0k3n-4f9a8b7c\n\x1b[2m  - cookie: a=1; id=plain; shop=q8Zr\x1b[7m2Lm9Xw4Kp7Tn\x1b[22m\r\nNo q8Zr2Lm9Xw4Kp7Tn"
    )
    for (let cut = 0; cut < bytes.length; cut++) {
      let output = ""
      const stream = maskPrintedStream(knowing(), (text) => (output += text))
      for (const chunk of [bytes.subarray(0, cut), bytes.subarray(cut)]) stream.write(chunk)
      stream.end()
      expect(output).not.toMatch(/t0k3n|plain|q8Zr|Kp7Tn/)
      expect(output).toMatch(/^→ GET.*id=\*\*\*.*\r\nNo \*\*\*$/s)
    }
  })

  it("shows a dot as soon as its test ends", () => {
    const shown = []
    maskPrintedStream(knowing(), (text) => shown.push(text)).write(Buffer.from("\x1b[32m·\x1b[39m"))
    expect(shown).toHaveLength(1)
  })
})

describe("what an import hides, a run masks", () => {
  it.each(["Ocp-Apim-Subscription-Key", "x-functions-key", "X-Master-Key"])("the header %s", (name) => {
    const secrets = knowing()
    learnHeaders(secrets, [{ name, value: "4f1c9a77e2b04d58" }])
    expect(secrets.mask("sent 4f1c9a77e2b04d58")).toBe("sent ***")
  })

  it("a service's key that nothing names", () => {
    const [secrets, key] = [knowing(), `ghp_${"a1B2".repeat(9)}`]
    learnText(secrets, `cloned with ${key} just now`)
    expect(secrets.mask(`using ${key}`)).toBe("using ***")
  })

  it("a database's password variable, but not the working directory", () => {
    const secrets = new Secrets([{ MYSQL_PWD: "correct-horse", PWD: "/home/app/shop", OLDPWD: "/home/app/shop" }])
    expect(secrets.mask("correct-horse in /home/app/shop")).toBe("*** in /home/app/shop")
  })
})
