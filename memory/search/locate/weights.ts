// Written by bench/brief/fit.ts, from click, hono, gin, rich, ripgrep, gson, fastify, scrapy, cli, vite.

export const FILE_WEIGHTS = {
  words: 1.59,
  pairs: 0.82,
  names: 0.87,
  bestChunk: 0.99,
  defines: 1.35,
  path: 1.07,
  folders: 1,
  wholeName: 1.72,
  wholeFolder: 0.35,
  scopeInPath: 1.24,
  fileNamed: 3.14,
  depth: -0.18,
  isAside: -0.43,
  isTest: -3.9,
  isDocs: -3.43,
  isOther: -1.83,
  testsAsked: 1.84,
  docsAsked: 0.93,
  otherNamed: 1,
  size: 0.34,
  sizeIfYoung: 0.68,
  underWay: 2.05,
  latestIfVague: 1.47,
  churn: 0.04,
  youth: 0.86,
  similarCommits: 2.28,
  sameScope: 1.56,
  sameTicket: 1.91,
  pastWords: 0.9,
  surestWord: 0.24,
  withLeaders: -0.13,
};

export const HELPER_WEIGHTS = {
  matches: 1.92,
  named: 1.93,
  inLikelyFile: -0.33,
  inReach: 2.24,
  calledThere: 2.43,
  calledNearby: 1.63,
  isMethod: -0.35,
  isExported: 0.15,
  length: -0.52,
};

export type FileSignal = keyof typeof FILE_WEIGHTS;
export type HelperSignal = keyof typeof HELPER_WEIGHTS;
