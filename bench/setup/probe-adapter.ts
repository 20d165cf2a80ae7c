// Prints the adapter that Dawn finds. It is a process of its own, since drivers are looked for once, at the start.
import { acceptAdapter } from "../../src/network/webgpu-adapter.ts";
import { installDawn } from "../../src/node/dawn.ts";

await installDawn(true);
const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
if (!adapter) process.exit(1);
const { name, software } = acceptAdapter(adapter.info, true);
console.log(JSON.stringify({ name, software, half: adapter.features.has("shader-f16") }));
process.exit();
