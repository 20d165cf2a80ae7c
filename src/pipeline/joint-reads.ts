// How many small files the page reads in one request. A request costs a browser more than scoring a small map does.

export const JOINT_READ = { files: 64, bytesEach: 2 ** 18 } as const;
