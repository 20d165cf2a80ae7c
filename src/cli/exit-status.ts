export const ExitStatus = {
  done: 0,
  /** A set's bad frames were listed, and the rest done. */
  someFramesFailed: 1,
  badInput: 2,
  limitPassed: 3,
  /** A fault of ours. Node's own status for that is 1, which a script would take for a finished run. */
  internalFault: 70,
} as const;
