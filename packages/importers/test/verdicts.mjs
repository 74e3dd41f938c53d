// Postman scripts, each with Newman's verdict on five responses: P where all its assertions pass. bench/newman.mjs asks
// Newman again, and postman.test.ts holds the imported tests to the same.
import { createServer } from "node:http"

const bodies = [
  {
    id: 5,
    name: "Tea",
    ok: true,
    tags: ["a", "b"],
    user: { role: "admin", n: null },
    items: [
      { id: 1, p: 2 },
      { id: 2, p: 3 }
    ],
    none: null,
    "a-b": 1
  },
  {
    id: "5",
    name: "",
    ok: "true",
    tags: [],
    user: { role: "x", extra: 1, n: 0 },
    items: [{ id: 1 }, { id: -1, p: null }],
    none: 0
  },
  {},
  { id: null, name: 7, tags: "ab", user: null, items: [] },
  "<h1>no</h1>"
]

const lines = (text) => Array.from(text.matchAll(/([PF]{5}) (.+)/g), ([, verdicts, code]) => ({ verdicts, code }))

const inTest = lines(`
  PFFFF pm.expect(json.id).to.eql(5)
  PFFFF pm.expect(json.user.role).to.not.eql("x")
  PFFFF pm.expect(json.id).to.be.a("number")
  PFFFF pm.expect(json.tags).to.be.an("array").that.includes("a")
  PPFPF pm.expect(json.tags).to.not.include("z")
  FPFFF pm.expect(json.tags).to.be.empty
  PFFPF pm.expect(json.tags).to.not.be.empty
  FPFFF pm.expect(json.id).to.not.be.empty
  FFFFF pm.expect(json.id).to.be.empty
  PFFPF pm.expect(json.name).to.be.ok
  PFFFF pm.expect(json.none).to.be.null
  FPPPF pm.expect(json.none).to.not.be.null
  PPFFF pm.expect(json.user.n).to.not.be.undefined
  PPFFF pm.expect(json.user.zz).to.be.undefined
  PPFFF pm.expect(json.user.zz).to.not.exist
  PPFPF pm.expect(json).to.have.property("id")
  PFFFF pm.expect(json).to.have.property("id", 5)
  PPFFF pm.expect(json.user).to.not.have.property("pw")
  PPFFF pm.expect(json).to.have.nested.property("user.role")
  PFFFF pm.expect(json).to.have.nested.property("user.role", "admin")
  PPFFF pm.expect(json).to.have.property("user").that.has.property("role")
  PFFFF pm.expect(json.user).to.have.all.keys("role", "n")
  PPFFF pm.expect(json.user).to.include.keys("role")
  PPFFF pm.expect(json.user).to.not.have.any.keys("pw", "q")
  PFFFF pm.expect(json.tags).to.have.members(["b", "a"])
  PFFFF pm.expect(json.tags).to.include.members(["b"])
  PFFFF pm.expect(json.tags).to.have.ordered.members(["a", "b"])
  FPFFF pm.expect(json.items).to.deep.include.members([{id: 1}])
  FPFFF pm.expect(json.items).to.deep.include({id: 1})
  FFFFF pm.expect(json).to.deep.include({user: {role: "admin"}})
  PFFFF pm.expect(json).to.deep.include({user: {role: "admin", n: null}})
  PFFFF pm.expect(json).to.include({id: 5})
  PFFPF pm.expect(json.tags).to.have.lengthOf(2)
  PFFPF pm.expect(json.tags).to.have.length.above(1)
  PFFPF pm.expect(json.tags).to.have.length.above(1).and.include("a")
  PFFPF pm.expect(json.tags.length).to.be.at.least(1)
  PFFFF pm.expect(json.id).to.be.within(1, 9)
  PFFFF pm.expect(json.id).to.not.be.within(6, 9)
  PFFFF pm.expect(json.id).to.be.below(9)
  PFFFF pm.expect(json.id).to.be.closeTo(5.1, 0.5)
  PFFPF pm.expect(json.id).to.be.oneOf([5, null])
  PFFFF pm.expect(json.name).to.match(/^T/)
  PPPPF pm.expect(json.name).to.not.match(/^X/)
  PFFFF pm.expect(json.name).to.have.string("e")
  PPFFF pm.expect(json.tags).to.be.instanceof(Array)
  PFFFF pm.expect(json.ok).to.be.true
  PPPPF pm.expect(json.ok).to.not.be.false
  PFFFF pm.expect(json["a-b"]).to.eql(1)
  PFFFF pm.expect(json.user?.role).to.eql("admin")
  PPPPF pm.expect(json.user?.zz).to.be.undefined
  PPFFF pm.expect(json.id > 3).to.be.true
  PFFFF pm.expect(typeof json.id).to.eql("number")
  PFFFF pm.expect([4, 5]).to.include(json.id)
  FPFFF pm.expect(json.id).to.eql(pm.variables.get("five"))
  PPFPF pm.expect(json).to.have.jsonSchema({type: "object", required: ["id"]})
  PPFPF pm.expect(tv4.validate(json, {required: ["id"]})).to.be.true
  PFFPF pm.expect(json.items.every(i => i.id > 0)).to.be.true
  PFFFF pm.expect(json.items.some(i => i.p === 3)).to.be.true
  PPPPF pm.expect(pm.response).to.have.status(200)
  PFFFF pm.expect(json.user).to.eql({role: "admin", n: null})
  PFFFF pm.expect(_.get(json, "user.role")).to.eql("admin")
  PPPPF pm.expect(pm.cookies.get("c")).to.eql("d")
  PPPPF pm.expect(pm.cookies.has("e")).to.be.false
  PPPPF pm.expect(pm.cookies.get("e")).to.be.undefined
  PPPPF pm.expect(pm.response.headers.get("Content-Type")).to.include("json")
  PPPPF pm.expect(pm.response.headers.has("x-no")).to.be.false
  PFFPF json.items.forEach(i => {pm.expect(i.id).to.be.above(0); pm.expect(i).to.have.property('p')})
  PFFPF for(const i of json.items)pm.expect(i.p).to.not.be.null
  PFFFF if(json.user.role === 'x')pm.expect.fail('no')
  PPFFF if(json.id === 5)pm.expect(json.name).to.eql('Tea'); else pm.expect(json.ok).to.exist
  PFPPF if(!json.id)return; pm.expect(json.id).to.eql(5)
  PFFFF if(json.id !== 5)throw new Error('x')
  PPFFF try{pm.expect(json.id).to.eql(5)}catch(e){pm.expect(json.id).to.eql('5')}
  PFFFF switch(json.id){case 5: break; default: pm.expect(1).to.eql(2)}
  PFFFF pm.variables.set('k', json.id); const o = pm.variables.get('k'); pm.variables.set('k', json.name); pm.expect(o).to.eql(5)
  PPFFF if(json.ok)pm.variables.set('m', 1); pm.expect(pm.variables.get('m')).to.not.be.undefined
  PPFFF if(json.ok)pm.variables.set('m2', 1); pm.expect(pm.variables.get('m2')).to.be.ok
  PFFFF const {id, user: {role}}=json; pm.expect(role).to.not.eql('x')
`)

const legacy = lines(`
  PFFFF json.id === 5
  PPFFF json.id == 5
  FFPPF json.id != 5
  PFFFF json.ok == true
  PFFFF json.ok === true && json.id > 1
  PPFFF json.id === 5 || json.id === '5'
  PPFPF json.id < 9
  PPFPF json.id >= 0
  PPPPF !json.none
  PFPPF json.none == null
  PPFFF json.user.n !== undefined
  PFFFF json.user && json.user.role !== 'x'
  PPFPF 'id' in json
  PPFFF json.user.hasOwnProperty('role')
  PPFFF !json.user.hasOwnProperty('pw')
  PPFFF (json.user || {}).hasOwnProperty('role')
  PPPPF !(json.user || {}).pw
  PFFPF json.tags.indexOf('a') > -1
  PPFPF json.tags.indexOf('z') === -1
  PPFPF !json.tags.includes('z')
  PFFFF json.name.startsWith('T')
  PFFFF /^T/.test(json.name)
  PPFFF Array.isArray(json.tags)
  PFFFF Number.isInteger(json.id)
  PPFPF typeof json.user === 'object'
  FFFFF typeof json.zz !== 'undefined'
  PFFFF [4, 5].includes(json.id)
  PFFFF responseBody.has('Tea')
  PPPPF responseTime < 9000
  PFFPF json.tags.length > 0
  PPPPF responseHeaders.hasOwnProperty('Content-Type')
`)

const whole = lines(`
  PPPPP pm.test("t", () => {pm.response.to.have.status(200)})
  PPPPP pm.test("t", () => {pm.response.to.have.status('OK')})
  PPPPP pm.test("t", () => {pm.response.to.not.have.status(404)})
  PPPPP pm.test("t", () => {pm.response.to.be.ok})
  PPPPP pm.test("t", () => {pm.response.to.not.be.error})
  PPPPF pm.test("t", () => {pm.response.to.be.json})
  FFFFP pm.test("t", () => {pm.response.to.not.be.json})
  PPPPP pm.test("t", () => {pm.response.to.have.header('content-type')})
  PPPPP pm.test("t", () => {pm.response.to.not.have.header('x')})
  PPPPF pm.test("t", () => {pm.response.to.have.header('Content-Type', 'application/json')})
  PFFFF pm.test("t", () => {pm.response.to.have.body(/Tea/)})
  FFPFF pm.test("t", () => {pm.response.to.have.body({})})
  PPFFF pm.test("t", () => {pm.response.to.have.jsonBody('user.role')})
  PFFFF pm.test("t", () => {pm.response.to.have.jsonBody('id', 5)})
  PPPPF pm.test("t", () => {pm.response.to.have.jsonBody()})
  PPFPF pm.test("t", () => {pm.response.to.have.jsonSchema({required: ['id']})})
  FFPFF pm.test("t", () => {pm.response.to.not.have.jsonSchema({required: ['id']})})
  PFFFP let json; try{json = pm.response.json()}catch(e){json = {id: 5}}; pm.test("t", () => pm.expect(json.id).to.eql(5))
  PPPPF try{pm.response.json()}catch{throw new Error("x")}
  PPPPF pm.response.json(); pm.test("t", () => {})
`)

export const scripts = [
  ...inTest.map((it) => ({ ...it, code: `pm.test("t", () => { const json = pm.response.json(); ${it.code} })` })),
  ...legacy.map((it) => ({ ...it, code: `var json = JSON.parse(responseBody); tests["t"] = ${it.code}` })),
  ...whole
]

/** Answers `/0` to `/4` with those responses. */
export const startResponses = async () => {
  const server = createServer((request, response) => {
    const body = bodies[request.url.slice(1)]
    const isPage = typeof body === "string"
    response.writeHead(200, { "set-cookie": "c=d", "Content-Type": isPage ? "text/html" : "application/json" })
    response.end(isPage ? body : JSON.stringify(body))
  })
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve))
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() }
}

/** One request for each script, to the response that the variable `at` names. */
export const scriptCollection = (url, at = 0) => ({
  info: { name: "Scripts", _postman_id: "1" },
  variable: [
    { key: "five", value: "5" },
    { key: "at", value: `${at}` }
  ],
  item: scripts.map(({ code }, index) => ({
    name: `${index}`,
    request: `${url}/{{at}}`,
    event: [{ listen: "test", script: { exec: [code] } }]
  }))
})
