/* eslint-disable @typescript-eslint/no-require-imports */
// Each of these is a bundle of its own, which a workspace without such a file never loads.

export function profileFormat(): typeof import("./profile-format") {
  return require("./profile-format");
}

export function siteXml(): typeof import("./site-xml") {
  return require("./site-xml");
}
