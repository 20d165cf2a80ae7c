import { InputError } from "../depth/input-error.ts";

export interface ModelFiles {
  readonly manifest: unknown;
  readonly weights: Uint8Array;
  readonly encoder: Uint8Array;
}

export class MissingEncoder extends InputError {
  constructor() {
    super(
      "The photo encoder is missing, so errors cannot be predicted. Start Depth Inspector once while online, or " +
        "download model.safetensors from huggingface.co/facebook/dinov2-small and start it with --encoder FOLDER.",
    );
  }
}

/** Fetches the network's three files. Progress is in bytes, and the total is 0 when the server does not say it. */
export async function fetchModel(
  baseUrl: string,
  onProgress: (loaded: number, total: number) => void,
): Promise<ModelFiles> {
  const manifest = await request("weights/manifest.json", baseUrl).then(async (response) =>
    parseManifest(await response.text()),
  );
  const responses = await Promise.all([
    request("weights/dedn.safetensors", baseUrl),
    request("encoder/model.safetensors", baseUrl, new MissingEncoder()),
  ]);
  const lengths = responses.map((response) => Number(response.headers.get("content-length")));
  const total = lengths.includes(0) ? 0 : lengths[0] + lengths[1];
  let loaded = 0;
  const count = (bytes: number) => {
    loaded += bytes;
    // A compressed response states its length before decompression.
    onProgress(loaded, total && Math.max(total, loaded));
  };
  const [weights, encoder] = await Promise.all(responses.map((response) => readCounting(response, count)));
  return { manifest, weights, encoder };
}

export function parseManifest(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError("manifest.json: the file is cut short, or is not JSON.");
  }
}

async function request(path: string, baseUrl: string, absent?: Error): Promise<Response> {
  const response = await fetch(new URL(path, baseUrl)).catch(() => {
    throw new InputError(`${path}: the server did not answer. Is it still running?`);
  });
  // Many static hosts answer an unknown path with the page itself.
  if (response.status === 404 || response.headers.get("content-type")?.startsWith("text/html")) {
    throw absent ?? new InputError(`${path}: the server does not have this file.`);
  }
  if (!response.ok) throw new InputError(`${path}: the server answered with status ${response.status}.`);
  return response;
}

async function readCounting(response: Response, count: (bytes: number) => void): Promise<Uint8Array> {
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      count(chunk.length);
      output.enqueue(chunk);
    },
  });
  try {
    return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
  } catch {
    throw new InputError(`${response.url}: the download broke off.`);
  }
}
