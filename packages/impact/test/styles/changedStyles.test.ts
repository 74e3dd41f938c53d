import { describe, expect, it } from "vitest"
import { changedStyles } from "../../src/styles/changedStyles.ts"
import { outlineStyles } from "../../src/styles/outlineStyles.ts"

type Syntax = "css" | "scss" | "less"
const changed = (before: string, after: string, syntax: Syntax = "css") => {
  const changes = changedStyles(outlineStyles(before, syntax), outlineStyles(after, syntax))
  return [...new Set(changes.map(({ hooks }) => hooks.join(" ")))].sort()
}
const edited = (sheet: string, syntax: Syntax) => changed(sheet, sheet.replace("red", "blue"), syntax)

describe("an edited rule needs the hooks of its selector", () => {
  it.each<[string, string[]]>([
    ["DIV.card > #total[Disabled=x]", ["#total .card [disabled] div"]],
    [".a, .b ~ p", [".a", ".b p"]],
    [".a:is(.b, :where(.c)):has(> img)", [".a .b img", ".a .c img"]],
    [".a:not(.b):nth-child(2n of .c)::before", [".a"]],
    [":root, *", [""]],
    [".md\\:flex, .\\32xl\\:w-1\\/2, .\\[\\&\\>a\\]\\:x", [".2xl:w-1/2", ".[&>a]:x", ".md:flex"]],
    [".a :deep(.b), .c ::v-deep .d, .e >>> .f, :slotted(p)", [".a .b", ".c .d", ".e .f", "p"]],
    [".a :global(.b)", [".b"]]
  ])("%s", (selector, hooks) => expect(edited(`.z{top:0} ${selector}{color:red}`, "css")).toEqual(hooks))
})

describe("an edit reaches as far as its construct can", () => {
  it.each<[Syntax, string, string[]]>([
    ["css", ".a{top:0; .b &{color:red}}", [".a .b"]],
    ["css", ".a{:not(&){color:red}}", [""]],
    ["css", "@media (x){@supports (y){@container (z){.a{color:red}}}}", [".a"]],
    ["css", "@supports (color:red){.a{top:0}}", [".a"]],
    ["css", "@layer mine{.a{color:red}}", [".a"]],
    ["css", "@layer components{.btn{color:red}}", [""]],
    ["css", "@layer base{h1{color:red}}", ["h1"]],
    ["css", ".a{--x:red}", [".a"]],
    ["css", "@keyframes k{to{color:red}} .a{animation:k}", [""]],
    ["css", "@font-face{font-family:red}", [""]],
    ["css", "@import 'red.css';", [""]],
    ["css", "@theme{--c:red}", [""]],
    ["css", ".a{@apply text-red}", [".a"]],
    ["css", ".a{color:red} .b{@apply hover:a}", [""]],
    ["scss", ".a,.b{&-x{&:hover{color:red}}}", [".a-x", ".b-x"]],
    ["scss", ".a{font:{family:red}}", [".a"]],
    ["scss", ".a{$c:red; &-b{color:$c}}", [""]],
    ["scss", "@mixin m{color:red} @function f(){@return 1}", [""]],
    ["scss", ".a{@include other; color:red}", [".a"]],
    ["scss", ".a{@include element(x){color:red}}", [""]],
    ["scss", "@mixin wide{@media (x){@content}} .a{@include wide{color:red}}", [".a"]],
    ["scss", ".a-#{$x}{.b{color:red}}", [".b"]],
    ["scss", ".a{@at-root .b{color:red}}", [""]],
    ["scss", "%p{color:red}", [""]],
    ["scss", ".nav .a{color:red} .b{@extend .a}", [".nav"]],
    ["less", "@c: red; .a{color:@c}", [""]],
    ["less", ".a{&-b when (@x){color:red}}", [".a-b"]],
    ["less", ".m(@x){color:red}", [""]],
    ["less", ".m{&-x{color:red}} .b{.m;}", [""]],
    ["less", ".a{.m(red);}", [""]],
    ["less", ".a{color:red} .b{&:extend(.a all);}", [""]],
    ["less", ".b:extend(.red){}", [".b"]]
  ])("%s: %s", (syntax, sheet, hooks) => expect(edited(sheet, syntax)).toEqual(hooks))
})

it("ignores comments, formatting, CRLF and a BOM, but not spaces that mean something", () => {
  const tidy = '\uFEFF/* c */\r\n.a > .b,\r\n.c {\r\n  // d\r\n  font: f( 1, 2 ) /* e */ "x";\r\n}'
  expect(changed(".a>.b,.c{font:f(1,2) 'x'}", tidy, "scss")).toEqual([])
  expect(changed(".a{content:'a b'}", ".a{content:'a  b'}")).toEqual([".a"])
  expect(changed(".a :hover{top:0}", ".a:hover{top:0}")).toEqual([".a"])
})

it("reports added and removed rules, and the fewest moved ones", () => {
  const sheet = (names: string) => [...names].map((name) => `.${name}{top:0}`).join("")
  expect(changed(sheet("abc"), sheet("acd"))).toEqual([".b", ".d"])
  expect(changed(sheet("abcd"), sheet("bcda"))).toEqual([".a"])
  expect(changed("@layer x{.a{top:0}} @layer y{.b{top:0}}", "@layer y{.b{top:0}} @layer x{.a{top:0}}")).toContain("")
  expect(changedStyles(undefined, outlineStyles(sheet("a"), "css"))).toEqual([{ label: ".a", hooks: [".a"] }])
})

it("widens a rule that another sheet extends", () => {
  const { borrows } = outlineStyles(".b{@extend .a !optional}", "scss")
  expect(changedStyles(outlineStyles(".a{top:0}", "scss"), undefined, borrows)).toEqual([{ label: ".a", hooks: [] }])
})

it("lists imports and assets, and keeps values out of the outline", () => {
  const outline = outlineStyles(
    `@use "a" with ($x: "y"); @import "b", url(c.css); $key: "hunter2";
     .k{composes: z from "./d.css"; background: url( 'e f.png' ), url(data:x)} @font-face{src:url(g.woff)}`,
    "scss"
  )
  expect(outline.imports.sort()).toEqual(["./d.css", "a", "b", "c.css"])
  expect(outline.assets).toEqual([
    { url: "e f.png", hooks: [[".k"]] },
    { url: "g.woff", hooks: [[]] }
  ])
  expect(JSON.stringify(outline)).not.toContain("hunter2")
})

it("throws on a broken sheet", () => expect(() => outlineStyles(".a{", "css")).toThrow("Unclosed"))
