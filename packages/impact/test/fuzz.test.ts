import { FastCheck as fc } from "effect"
import { expect, it } from "vitest"
import { fuzzing, mangledText } from "../../core/test/mangled.ts"
import { dataFiles, lockfiles, modules, routeFiles, styleSheets } from "../src/outline/analysers.ts"
import { matchesRoute } from "../src/routes/matchesRoute.ts"
import { readLocator, readRoute } from "../src/selectors/readLocator.ts"
import { selectorHooks } from "../src/styles/selectorHooks.ts"

const component = `<script setup lang="ts">const total = (n: number) => n * 2</script>
<template><p v-if="a > b" :class="{ on }" @click="pay()">{{ total(1) }}<!-- <b> --></p></template>
<style scoped>.on { color: v-bind(tint) }</style>`

// An analyser may refuse a file, which then counts as changed throughout. It may not trip over its own assumptions.
it.each([
  ["a.vue", modules, component],
  [
    "a.svelte",
    modules,
    "<script>let n = 0</script>{#if n > 1}<b on:click={() => n++}>{n}</b>{/if}<style>b{top:0}</style>"
  ],
  [
    "a.scss",
    styleSheets,
    '$a: 1px; @mixin m { top: $a } .a, b[c="d"] { &-e:not(.f) > & { @include m } } @media print { #g { top: 0 } }'
  ],
  ["en.yaml", dataFiles, "cart: &c\n  pay: Pay {n}\n  list: [a, { b: c }]\nagain: *c\n"],
  [
    "a.py",
    routeFiles,
    'from flask import Flask\napp = Flask(__name__)\n@app.route("/a/<int:id>", methods=["POST"])\ndef a(id):\n    return f"{id}"\n'
  ],
  [
    "yarn.lock",
    lockfiles,
    '# yarn lockfile v1\n\n"@a/b@^1", c@2:\n  version "1.0.0"\n  dependencies:\n    d "^3"\n\nd@^3:\n  version "3.0.0"\n'
  ]
])("outlines a damaged %s, or refuses it", async (path, analyser, sample) => {
  const outline = await analyser.load()
  expect(outline(path, sample)).toBeDefined()
  const ends = fc.property(mangledText(sample), (text) => {
    try {
      outline(path, text)
    } catch (error) {
      expect(error.stack).not.toMatch(/^(Type|Range|Reference)Error/)
    }
  })
  fc.assert(ends, fuzzing(200))
})

it.each([
  ["locator", readLocator, 'form#a > .b[data-testid="c d"]:has-text("Pay") >> text=/e+/i >> role=button[name="F"]'],
  ["URL", readRoute, "https://example.com/caf%C3%A9/**/:id?a=b#/c"],
  ["style selector", selectorHooks, "a.b\\:c:is(#d, [e='f']) > g:not(.h)::before, .\\31 0"],
  ["route", (it) => [matchesRoute(it, "/a/1/c"), matchesRoute("/a/:id/*", it)], "/a/:id(\\d+)?/{b}/<int:c>/*rest"]
])("reads any damaged %s", (_, read, sample) => {
  fc.assert(
    fc.property(mangledText(sample), (text) => Array.isArray(read(text))),
    fuzzing(500)
  )
})
