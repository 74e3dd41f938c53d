// The version is pinned because 1.6 crashes Node 20 as it loads, and this one ships no types.
declare module "fs-native-extensions" {
  export function tryLock(fd: number): boolean
}
