// Each side has a process to itself, so that its memory is its own. The first message is an `EngineSpec`.
import type { Run } from "../timing/side.ts";
import type { Engine, EngineSpec } from "./engine.ts";

let engine: Engine | undefined;

process.on("message", async (spec: EngineSpec) => {
  engine ??= await openEngine(spec);
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  const { output, ms = performance.now() - started } = await engine();
  const { user, system } = process.cpuUsage(cpu);
  const peakBytes = process.resourceUsage().maxRSS * 1024;
  process.send?.({ ms, cpuMs: (user + system) / 1000, peakBytes, output } satisfies Run<Float32Array[]>);
});
// An orderly exit would wait for V8 to finish optimising, which can take a minute.
const stop = () => process.kill(process.pid);
process.on("disconnect", stop);
// Node would also print the line that threw, which in a minified runtime is the whole of it.
process.on("uncaughtException", (error) => {
  console.error(error);
  stop();
});

/** A side loads no code but its own. */
async function openEngine(spec: EngineSpec): Promise<Engine> {
  if (spec.kind === "ort") return (await import("./ort-engine.ts")).openOrt(spec.request, spec.backend, spec.settings);
  return (await import("./tfjs-engines.ts")).TFJS_ENGINES[spec.kind](spec.request, spec.backend);
}
