import { create } from "zustand";

export interface Message {
  readonly text: string;
  readonly tone: "plain" | "danger";
  readonly action?: { readonly label: string; run(): void };
}

/** An error stays until it is dismissed, and other news for this long. */
const NEWS_MS = 30_000;

/** What the user has not dismissed yet, oldest first. */
export const useMessages = create<readonly Message[]>(() => []);

export function showMessage(text: string, tone: Message["tone"] = "plain", action?: Message["action"]): void {
  const message = { text, tone, action };
  useMessages.setState((shown) => [...shown.filter((other) => other.text !== text), message], true);
  if (tone === "plain") setTimeout(() => dismissMessage(message), NEWS_MS);
}

export function showError(error: unknown): void {
  showMessage(errorText(error), "danger");
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function dismissMessage(message: Message): void {
  useMessages.setState((shown) => shown.filter((other) => other !== message), true);
}

export function dismissMessages(): void {
  useMessages.setState([], true);
}
