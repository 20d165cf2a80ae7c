#!/usr/bin/env node
// The `depth-inspector` executable.
import { run } from "./program.ts";
import { guardStreams } from "./terminal.ts";

guardStreams();
await run(process.argv.slice(2));
