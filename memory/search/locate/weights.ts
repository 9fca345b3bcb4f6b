// Written by bench/brief/fit.ts.

export const FILE_WEIGHTS = {
  words: 2,
  pairs: 1.3,
  names: 0.9,
  bestChunk: 0.9,
  defines: 1.5,
  path: 1.1,
  folders: 1,
  wholeName: 1.4,
  wholeFolder: 0.5,
  scopeInPath: 1.4,
  fileNamed: 2.7,
  depth: -0.5,
  isAside: -0.4,
  isTest: -4,
  isDocs: -4,
  isOther: -4,
  testsAsked: 3,
  docsAsked: 3,
  setupAsked: 2,
  size: 0,
  sizeIfYoung: 1,
  underWay: 2.3,
  latestIfVague: 1.3,
  churn: 0.7,
  youth: 1.4,
  similarCommits: 2,
  sameScope: 1.3,
  sameTicket: 1.7,
  pastWords: 1.2,
  surestWord: 2,
  withLeaders: 1.8,
};

export const HELPER_WEIGHTS = {
  matches: 2,
  named: 1,
  inLikelyFile: 1,
  inReach: 1,
  calledThere: 1,
  calledNearby: 1,
  namesakes: -1,
  isMethod: 0,
  isExported: 0,
  length: 0,
};

export type FileSignal = keyof typeof FILE_WEIGHTS;
export type HelperSignal = keyof typeof HELPER_WEIGHTS;
