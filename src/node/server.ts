// The local server: the page, the model and the files that the user named, and nothing else.
import { once } from "node:events";
import { readFile, stat } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname, resolve } from "node:path";
import send from "send";
import { PARTS_LIST } from "../pipeline/inference/model-parts.ts";
import { MODEL_FILES, publishParts } from "./page-files.ts";
import { CONTENT_SECURITY_POLICY, PAGE_HEADERS } from "./page-headers.ts";
import { joinedFiles, type ServedFile } from "./served-files.ts";

export interface Site {
  /** Folders: the built page, and the detector's weights. */
  readonly page: string;
  readonly weights: string;
  /** The encoder's file, once it is there; undefined if it cannot be had. */
  readonly encoder: () => Promise<string | undefined>;
  readonly files: readonly ServedFile[];
}

const HEADERS = {
  ...PAGE_HEADERS,
  "Content-Security-Policy": `${CONTENT_SECURITY_POLICY}; frame-ancestors 'none'`,
  "Cross-Origin-Resource-Policy": "same-origin",
};

/** Any other name could be a web site's, pointed at this machine. Any port will do, since SSH may forward one. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** The routes, apart from the socket, so that Vite's development server can use them too. */
export function siteHandler({ page, weights, encoder, files }: Site) {
  const listing = JSON.stringify({
    formatVersion: 1,
    files: files.map(({ path, size }, i) => ({ path, size, url: `files/${i}` })),
  });
  const published: Record<string, Map<string, Uint8Array> | undefined> = {};
  const stamps: Record<string, string | undefined> = {};
  /** A file that has changed is read anew, so a reload of the page picks up weights that were trained meanwhile. */
  async function modelPart(folder: string, name: string): Promise<Uint8Array | undefined> {
    if (name === PARTS_LIST) {
      const file = folder === "weights" ? resolve(weights, MODEL_FILES.weights) : await encoder();
      const stats = file ? await stat(file).catch(() => undefined) : undefined;
      const stamp = stats && [file, stats.ino, stats.size, stats.ctimeMs].join();
      if (stamp !== stamps[folder] || !published[folder]) {
        published[folder] = file ? await readFile(file).then(publishParts, () => undefined) : undefined;
        stamps[folder] = stamp;
      }
    }
    return published[folder]?.get(name);
  }

  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    if (!OWN_HOST.test(request.headers.host ?? "")) return refuse(response, 403, "This server answers at 127.0.0.1.");
    if (request.method !== "GET" && request.method !== "HEAD") return refuse(response, 405, "This server only reads.");
    const [route] = (request.url ?? "/").split("?");
    const [, folder, name] = /^\/(files|weights|encoder)\/(.*)$/.exec(route) ?? [];
    // An asset's name holds a hash of its content, so a browser need never ask for it again.
    const keeping = route.startsWith("/assets/") ? { maxAge: "1y", immutable: true } : {};
    if (!folder) return void send(request, route, { root: page, ...keeping }).pipe(response);
    if (route === "/files/index.json") {
      return void response
        .writeHead(200, { "Content-Type": "application/json", "Cache-Control": "no-store" })
        .end(listing);
    }
    // The user's files stay out of the browser's cache, and the page keeps the model's parts by itself.
    response.setHeader("Cache-Control", "no-store");
    // A file that holds HTML is never run as a page of this origin.
    response.setHeader("Content-Type", "application/octet-stream");
    const part = folder !== "files" && (await modelPart(folder, name));
    if (part) return void response.end(part);
    if (folder === "files" && /^\d+(,\d+)+$/.test(name)) {
      const joined = await joinedFiles(name.split(",").map((number) => files[Number(number)]));
      return joined ? void response.end(joined) : refuse(response, 404, "Not found.");
    }
    let file: string | undefined;
    const listed = folder === "files" && /^\d+$/.test(name) ? files[Number(name)] : undefined;
    if (listed && !listed.leadsToHidden()) file = listed.onDisk;
    if (folder === "weights" && name === MODEL_FILES.manifest) file = resolve(weights, name);
    if (!file) return refuse(response, 404, "Not found.");
    send(request, encodeURIComponent(basename(file)), { root: dirname(file), dotfiles: "allow" }).pipe(response);
  };
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "Content-Type": "text/plain; charset=utf-8" }).end(message);
}

/** Listens on 127.0.0.1 alone. Port 0 takes any free one. */
export async function startServer(site: Site, port: number): Promise<{ server: Server; url: string }> {
  const server = createServer(siteHandler(site)).listen(port, "127.0.0.1");
  await once(server, "listening");
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}
