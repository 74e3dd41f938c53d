import type { ConvertedTest, Converter, Loss } from "../Conversion.ts"
import { convertEach } from "../source/convertEach.ts"
import { fields, text } from "../source/loose.ts"
import { readDocument } from "../source/readDocument.ts"
import { SourceError } from "../source/SourceError.ts"
import { convertOperation } from "./convertOperation.ts"
import type { Operation } from "./Operation.ts"
import { child, children, type Part, References, sourceOf } from "./References.ts"

const isMethod = (key: string) => /^(get|put|post|delete|options|head|patch|trace)$/.test(key)

const attempt = (operation: Operation): ReturnType<typeof convertOperation> => {
  try {
    return convertOperation(operation)
  } catch (error) {
    // The sampler throws on schemas that contradict themselves.
    const name = `${operation.method} ${operation.path}`
    const reason = `${name}: no request can be made from its schemas (${error instanceof Error ? error.message : error})`
    return { test: { name, steps: [{ action: "unconverted", source: sourceOf(operation.part), reason }] }, losses: [] }
  }
}

/** Each operation is one test. */
export const convertOpenApi: Converter = (sources) =>
  convertEach(sources, "openapi", (path) => {
    const document = readDocument(sources.root, path)
    const { openapi, swagger, swaggerVersion } = fields(document.value)
    const version = text(openapi ?? swagger ?? swaggerVersion)
    if (!version) throw new SourceError('It is not an OpenAPI description: it has no "openapi" or "swagger" version')
    if (!/^(2(\.0)?$|3($|\.[01](\.|$)))/.test(version))
      throw new SourceError(`It is OpenAPI ${version.slice(0, 12)}, and Vera reads 2.0, 3.0 and 3.1`)
    const description: Part = { value: document.value, document, path: [] }
    const references = new References(sources.root, document)
    const operationsIn = (section: Part) =>
      children(references.follow(section))
        .filter(([path]) => !path.startsWith("x-"))
        .flatMap(([path, item]) => {
          const pathItem = references.follow(item)
          return children(pathItem)
            .filter(([key]) => isMethod(key))
            .map(([key, part]) => ({ method: key.toUpperCase(), path, pathItem, part: references.follow(part) }))
        })

    const tests: Array<ConvertedTest> = []
    const losses: Array<Loss> = operationsIn(child(description, "webhooks")).map(({ method, path, part }) => ({
      source: sourceOf(part),
      reason: `The webhook ${method} ${path} is a request that the API sends, so no test can make it`
    }))
    for (const found of operationsIn(child(description, "paths"))) {
      const converted = attempt({ ...found, description, references, isVersion2: version.startsWith("2") })
      tests.push({ origin: { file: document.file, titlePath: [converted.test.name] }, test: converted.test })
      losses.push(...converted.losses)
    }
    if (tests.length + losses.length + references.failures.length === 0) throw new SourceError("It has no operations")
    return { tests, losses: [...losses, ...references.failures] }
  })
