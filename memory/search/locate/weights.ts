// Written by bench/brief/fit.ts, from click, hono, gin, rich, ripgrep, gson, fastify, scrapy, cli, vite.

export const FILE_WEIGHTS = {
  words: 1.58,
  pairs: 0.82,
  names: 0.97,
  bestChunk: 0.99,
  defines: 1.46,
  path: 1.04,
  folders: 0.96,
  wholeName: 1.84,
  wholeFolder: 0.37,
  scopeInPath: 1.27,
  fileNamed: 2.82,
  depth: -0.1,
  isAside: -0.38,
  isTest: -3.64,
  isDocs: -3.06,
  isOther: -1.91,
  testsAsked: 2.02,
  docsAsked: 0.89,
  otherNamed: 0.8,
  size: 0.25,
  sizeIfYoung: 0.71,
  underWay: 2.1,
  latestIfVague: 1.54,
  churn: -0.01,
  youth: 0.89,
  similarCommits: 2.26,
  sameScope: 1.5,
  sameTicket: 2.07,
  pastWords: 0.92,
  surestWord: 0.15,
  withLeaders: 1.18,
};

export const HELPER_WEIGHTS = {
  matches: 2.19,
  named: 1.71,
  inLikelyFile: -0.44,
  inReach: 2.66,
  calledThere: 2.81,
  calledNearby: 1.88,
  isMethod: -0.14,
  isExported: -0.04,
  length: -0.77,
};

export type FileSignal = keyof typeof FILE_WEIGHTS;
export type HelperSignal = keyof typeof HELPER_WEIGHTS;
