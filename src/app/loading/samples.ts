import { runJob } from "../store/jobs.ts";
import { fetchSample } from "./file-lists.ts";
import { openFiles } from "./open.ts";

export const SAMPLES = [
  { folder: "sample", name: "Sample", description: "A motorcycle in two views, with its true depth." },
  { folder: "rooms", name: "Rooms", description: "A set of rendered rooms, for scoring and calibration." },
] as const;

export async function openSample(folder: string): Promise<void> {
  const fetched = await runJob("sample", "Fetching the files", ({ signal }) => fetchSample(folder, signal));
  if (fetched) await openFiles(fetched.files, { sample: fetched.sample });
}
