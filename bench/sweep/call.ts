// A process that runs one feature through the built API: `call.ts FEATURE INPUTS_AS_JSON`.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PACKAGE_ROOT } from "../../src/node/package-root.ts";
import { FEATURES } from "./features.ts";

const [name, inputs] = process.argv.slice(2);
const before = process.cpuUsage();
const api = await import(pathToFileURL(join(PACKAGE_ROOT, "dist", "node", "index.js")).href);
await FEATURES[name].call(api, JSON.parse(inputs));
// From the import on, which leaves out the start of Node and of the TypeScript loader.
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1000);
