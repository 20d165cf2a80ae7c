// The one way to keep and cancel results. Each is keyed by the part of the plan that it is made from, so a change
// of plan cancels the work that it makes stale, and a return to an earlier plan finds its result again.
import {
  hashKey,
  keepPreviousData,
  QueryCache,
  QueryClient,
  queryOptions,
  skipToken,
  useQueries,
  useQuery,
} from "@tanstack/react-query";
import { useState } from "react";
import { isInputError } from "../../core/input-error.ts";
import { showError, useView } from "./view.ts";

export interface JobContext {
  readonly signal: AbortSignal;
  report(done: number, total: number): void;
}

/** For work whose result is shown while it grows. */
interface Parts<T> {
  /** What a cancelled run of the same work had published. */
  readonly earlier?: T;
  /** The part stays if the job is cancelled. */
  publish(part: T): void;
}

export interface Work<T> {
  readonly key: readonly [kind: string, ...inputs: unknown[]];
  /** With one, the job shows its progress and a Cancel button. */
  readonly title?: string;
  /** Bad input raises no message, since it is reported in another place. */
  readonly quiet?: boolean;
  /** False for a published part, or for a result that has to be made again. */
  isWhole?(result: T): boolean;
  run(job: JobContext, parts: Parts<T>): Promise<T>;
}

/** How many results of a kind stay while nothing shows them. A detection takes about 0.6 MB. Other kinds go at once. */
const KEPT: Readonly<Record<string, number>> = {
  detection: 400,
  "second opinion": 30,
  "opening mode": 100,
  correction: 6,
  "step scores": 200,
  "set scores": 2,
  "set detections": 9,
  ranking: 20,
  study: 2,
  flicker: 4,
  "damped frames": 20,
  thumbnail: 600,
};

const cache = new QueryCache({
  onError(error, { meta }) {
    if (error.name !== "AbortError" && !(meta?.quiet && isInputError(error))) showError(error);
  },
});

export const results = new QueryClient({
  queryCache: cache,
  defaultOptions: {
    queries: {
      gcTime: 0,
      retry: false,
      networkMode: "always",
      structuralSharing: false,
      refetchOnMount: false,
      refetchOnWindowFocus: false,
    },
  },
});

for (const kind of Object.keys(KEPT)) results.setQueryDefaults([kind], { gcTime: Number.POSITIVE_INFINITY });

cache.subscribe(({ type, query }) => {
  const [kind] = query.queryKey;
  if (type !== "added" || !KEPT[kind]) return;
  const idle = cache.findAll({ queryKey: [kind], fetchStatus: "idle" }).filter((kept) => !kept.getObserversCount());
  // Empty ones go first, so that a slider's many keys push out no result.
  const others = idle.filter((kept) => kept !== query).sort((a, b) => a.state.dataUpdatedAt - b.state.dataUpdatedAt);
  for (const oldest of others.slice(0, -KEPT[kind])) cache.remove(oldest);
});

const REPORT_MS = 400;
let jobCount = 0;

function queryOf<T>(work: Work<T>) {
  const { key: queryKey, title, quiet, isWhole } = work;
  return queryOptions<T>({
    queryKey,
    meta: { quiet },
    staleTime: ({ state: { data } }) => (data !== undefined && isWhole?.(data) === false ? 0 : Infinity),
    async queryFn({ signal }) {
      const id = jobCount++;
      const list = (share?: number) => {
        if (title === undefined || signal.aborted) return;
        const cancel = () => void results.cancelQueries({ queryKey, exact: true });
        useView.setState(({ jobs }) => ({ jobs: new Map(jobs).set(id, { kind: queryKey[0], title, share, cancel }) }));
      };
      const unlist = () => {
        const jobs = new Map(useView.getState().jobs);
        if (jobs.delete(id)) useView.setState({ jobs });
      };
      let reported = -REPORT_MS;
      const report = (done: number, total: number) => {
        // Whole percents, and not too often, since each draws the page again.
        if (performance.now() - reported < REPORT_MS) return;
        const share = Math.floor((100 * done) / total) / 100;
        const listed = useView.getState().jobs.get(id);
        if (listed && total > 0 && share !== listed.share) {
          reported = performance.now();
          list(share);
        }
      };
      const publish = (part: T) => void (signal.aborted || results.setQueryData<T>(queryKey, part));
      list();
      signal.addEventListener("abort", unlist);
      return work.run({ signal, report }, { publish, earlier: results.getQueryData<T>(queryKey) }).finally(unlist);
    },
  });
}

export interface Result<T> {
  /** Of this very work. While it runs, or after it was cancelled, this may be a published part. */
  readonly data?: T;
  /** The same or, until there is one, the result of the work that was asked for before. */
  readonly latest?: T;
  readonly isRunning: boolean;
  readonly error?: Error;
}

interface Asking {
  /** False only watches for the result, which `obtain` then starts. */
  readonly start?: boolean;
  /** Lets a run finish before the newest starts, so that a slider or a held key shows results and builds no queue. */
  readonly paced?: boolean;
}

export function useResult<T>(wanted: Work<T> | undefined, { start = true, paced = false }: Asking = {}): Result<T> {
  const [held, hold] = useState(wanted);
  const work = paced && wanted ? held : wanted;
  const options = work ? queryOf(work) : queryOptions<T>({ queryKey: ["nothing"], queryFn: skipToken });
  const query = useQuery({ ...options, enabled: start && work !== undefined, placeholderData: keepPreviousData });
  const isBehind = work !== wanted && hashKey(work?.key ?? []) !== hashKey(wanted?.key ?? []);
  if (isBehind && !query.isFetching) hold(wanted);
  if (paced && !wanted && held) hold(undefined);
  const latest = query.data;
  return {
    data: isBehind || query.isPlaceholderData ? undefined : latest,
    latest,
    isRunning: query.isFetching,
    error: query.error ?? undefined,
  };
}

export function useResults<T>(works: readonly Work<T>[]): (T | undefined)[] {
  return useQueries({ queries: works.map(queryOf) }).map(({ data }) => data);
}

/** The whole result, kept or new. It is undefined if the work was cancelled, or failed, which the user is told. */
export async function obtain<T>(work: Work<T>): Promise<T | undefined> {
  const result = await results.query(queryOf(work)).catch(() => undefined);
  return result !== undefined && work.isWhole?.(result) === false ? undefined : result;
}

/** A result that another job needs on its way. It is kept like any other, and is cancelled only with that job. */
export async function within<T>({ signal }: Pick<JobContext, "signal">, work: Work<T>): Promise<T> {
  const kept = results.getQueryData<T>(work.key);
  if (kept !== undefined) return kept;
  const result = await work.run({ signal, report() {} }, { publish() {} });
  results.setQueryData(work.key, result);
  return result;
}

/** For an action, whose result is not kept. It takes the place of a running job of its kind. */
export async function runJob<T>(
  kind: string,
  title: string,
  run: (job: JobContext) => Promise<T>,
): Promise<T | undefined> {
  cancelJobs(kind);
  const key = [kind, jobCount++] as const;
  return (await obtain<{ value: T }>({ key, title, run: async (job) => ({ value: await run(job) }) }))?.value;
}

export function cancelJobs(kind: string): void {
  void results.cancelQueries({ queryKey: [kind] });
}

/** Waits before costly work, so that a value which a slider only passes through starts none. */
export async function rest(signal: AbortSignal, milliseconds: number): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/** The value or, while there is none, the last one about the same subject. */
export function useLast<T>(subject: unknown, value: T | undefined): T | undefined {
  const [last, keep] = useState<{ subject: unknown; value: T }>();
  if (value !== undefined && (value !== last?.value || subject !== last.subject)) keep({ subject, value });
  return value ?? (last?.subject === subject ? last?.value : undefined);
}
