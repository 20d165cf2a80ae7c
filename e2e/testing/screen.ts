// A virtual screen, for the browsers that have no WebGL without one.
import { spawn } from "node:child_process";
import { once } from "node:events";

export const XVFB = "/usr/bin/Xvfb";

export async function startScreen() {
  const screen = spawn(XVFB, ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [display] = await once(screen.stdout, "data");
  return { env: { ...process.env, DISPLAY: `:${Number(display)}`, WAYLAND_DISPLAY: "" }, stop: () => screen.kill() };
}
