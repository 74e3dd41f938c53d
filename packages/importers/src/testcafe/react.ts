/**
 * What `testcafe-react-selectors` asks of React's tree, as a script that every document of the test starts with.
 * `find` takes names in which each component holds the next, and `nodes` gives the first element of each component.
 */
export const reactScript = `const below = (fiber) => {
  const all = []
  for (let child = fiber.child; child; child = child.sibling) all.push(child, ...below(child))
  return all
}
const nameOf = ({ type, elementType }) =>
  typeof type === "string" ? type : (elementType?.displayName ?? type?.displayName ?? type?.name ?? type?.render?.name)
const fits = (seen, wanted) =>
  wanted && typeof wanted === "object" ? Boolean(seen) && Object.keys(wanted).every((key) => fits(seen[key], wanted[key])) : seen === wanted
const roots = () =>
  [...document.querySelectorAll("*")].flatMap((element) => {
    const key = Object.keys(element).find((it) => it.startsWith("__reactContainer"))
    const legacy = element._reactRootContainer
    return (element[key]?.stateNode ?? legacy?._internalRoot ?? legacy)?.current ?? []
  })
window.veraReact = {
  roots,
  find: (fibers, names) =>
    names.trim().split(/\\s+/).reduce((found, name) => [...new Set(found.flatMap(below))].filter((it) => nameOf(it) === name), fibers),
  withProps: (fibers, props) => fibers.filter((it) => fits(it.memoizedProps, props)),
  nodes: (fibers) => fibers.flatMap((fiber) => [fiber, ...below(fiber)].find((it) => it.stateNode instanceof Element)?.stateNode ?? []),
  facts: ([fiber]) => ({ props: fiber.memoizedProps, state: fiber.stateNode?.state ?? fiber.memoizedState, key: fiber.key })
}`
