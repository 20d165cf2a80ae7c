import { expect, test } from "vitest";
import { runCli, tempFolder } from "./testing/run-cli.ts";

test("a file's name stays text in the terminal", async () => {
  const path = `${tempFolder()}/a\x1b[2Jb.npy`;
  const { stderr } = await runCli(["evaluate", "--pred", path, "--truth", path]);
  expect(stderr).toContain(String.raw`a\u001b[2Jb.npy`);
});
