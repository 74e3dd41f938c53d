import * as Schema from "effect/Schema"
import { expect, test } from "vitest"
import { AllowedHosts, allowanceOf } from "../../src/guard/Allowance.ts"
import { isPublicAddress } from "../../src/guard/isPublicAddress.ts"

// These addresses are only classified: nothing here opens a connection.
test.each([
  ...["0.0.0.0", "0.1.2.3", "10.0.0.1", "100.64.0.1", "127.0.0.1", "127.255.255.254", "169.254.10.20"],
  ...["172.16.0.1", "172.31.255.255", "192.0.0.8", "192.168.1.1", "198.18.0.1", "224.0.0.1", "255.255.255.255"],
  ...["::", "::1", "fe80::1", "fe80::1%eth0", "fc00::1", "fd12:3456::1", "fec0::1", "ff02::1", "2001:db8::1"],
  ...["::ffff:127.0.0.1", "::ffff:a00:1", "::7f00:1", "64:ff9b::a00:1", "2002:a00:1::", "2001::1"],
  ...["2130706433", "0x7f.1", "0177.0.0.1", "", "localhost"]
])("%j is not a public address", (address) => expect(isPublicAddress(address)).toBe(false))

test.each(["11.0.0.1", "172.15.255.255", "172.32.0.1", "100.128.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"])(
  "%s is a public address",
  (address) => expect(isPublicAddress(address)).toBe(true)
)

test.each([
  ["all", "db", "10.0.0.1", 5432, true],
  ["10.1.0.0/16", "app", "10.1.2.3", 80, true],
  ["10.1.0.0/16", "app", "::ffff:10.1.2.3", 80, true],
  ["10.1.0.0/16", "app", "10.2.0.1", 80, false],
  ["fd00::/8", "app", "10.2.0.1", 80, false],
  ["App.Internal", "app.internal", "10.2.0.1", 80, true],
  ["app.internal:8080", "app.internal", "10.2.0.1", 80, false],
  ["*.test.internal", "a.test.internal", "10.2.0.1", 80, true],
  ["*.test.internal", "latest.internal", "10.2.0.1", 80, false],
  ["127.0.0.1:3000", "localhost", "127.0.0.1", 3000, true],
  ["[::1]:3000", "localhost", "::1", 3001, false],
  ["::1", "localhost", "::1", 3001, true]
])("allowing %s, %s at %s port %i is allowed: %s", (entry, host, address, port, isAllowed) =>
  expect(allowanceOf(Schema.decodeSync(AllowedHosts)(`other, ${entry}`))({ host, address, port })).toBe(isAllowed)
)

test.each(["http://app.internal", "10.0.0.0/33", "*", ""])("the operator is told that %j is no host", (entry) =>
  expect(() => Schema.decodeSync(AllowedHosts)(entry)).toThrow("is not a host name")
)
