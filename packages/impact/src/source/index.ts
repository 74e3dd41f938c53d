export { resolverOptions } from "../graph/resolverOptions.ts"
export { childrenOf, descendants } from "../routes/scriptTree.ts"
export { boundNames, dottedName, isErased, isFunction, keyName, unwrap } from "./syntax.ts"
