// Starts Debian's WebKitGTK, which has Safari's engine, through its WebDriver.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { expect } from "@playwright/test";
import { startScreen, XVFB } from "./screen.ts";

const DRIVER = "/usr/bin/WebKitWebDriver";

export const hasWebKit = [DRIVER, XVFB].every((path) => existsSync(path));

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function startWebKit() {
  const [screen, port] = [await startScreen(), await freePort()];
  const driver = spawn(DRIVER, [`--port=${port}`], { env: screen.env, stdio: "ignore" });
  const end = () => [driver.kill(), screen.stop()];
  async function call(method: string, path: string, body?: object) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(value.message);
    return value;
  }
  try {
    await expect(() => call("GET", "/status")).toPass();
    const binary = readdirSync("/usr/lib")
      .map((folder) => `/usr/lib/${folder}/webkit2gtk-4.1/MiniBrowser`)
      .find(existsSync);
    // Safari has this feature on.
    const options = { binary, args: ["--automation", "--features=+AllowWebGLInWorkers"] };
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": options } };
    const session = `/session/${(await call("POST", "/session", { capabilities })).sessionId}`;
    return {
      goto: (url: string) => call("POST", `${session}/url`, { url }),
      /** `read` runs in the page, on the elements that the selector finds. */
      evaluate: <Found extends Element, Input, Result>(
        selector: string,
        read: (found: Found[], input: Input) => Result,
        input?: Input,
      ): Promise<Result> => {
        const script = `return (${read})([...document.querySelectorAll(arguments[0])], arguments[1])`;
        return call("POST", `${session}/execute/sync`, { script, args: [selector, input] });
      },
      stop: () => call("DELETE", session).finally(end),
    };
  } catch (error) {
    end();
    throw error;
  }
}
