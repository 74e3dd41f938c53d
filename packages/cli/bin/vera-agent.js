#!/usr/bin/env node
import module from "node:module"
import "../dist/main.js"

// From Node 22.8 on, V8 keeps the compiled code of the command that loads next.
module.enableCompileCache?.()
