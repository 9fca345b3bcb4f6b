import { isDeepStrictEqual } from 'node:util';
import { inBackground, isHeavy } from '../config/background.ts';
import type { Scrub } from '../config/secrets/scrub.ts';
import type { Settings } from '../config/settings.ts';
import type { Findings } from '../shapes/code/findings.ts';
import type { Range } from '../workspace/git/diff.ts';
import type { IsHidden } from '../workspace/paths.ts';
import { createDocuments } from './documents/documents.ts';
import { type ChangeSpec, mostSourceBytesIn } from './duplicates/change.ts';
import { measureDrift } from './duplicates/drift.ts';
import { reviewChange } from './duplicates/gate.ts';
import { findTwins, helpersAddedIn, type OtherRun, unmergedWork } from './duplicates/unmerged.ts';
import { createHistory } from './history/history.ts';
import { createCodeIndex } from './index/code-index.ts';
import { fill, type IndexerOptions, indexLock } from './index/indexer.ts';
import { CODE_SPACES, openSpaces } from './index/spaces.ts';
import { createExamples } from './recall/examples.ts';
import { createNearness } from './recall/meaning.ts';
import type { RuleFile } from './rules/read.ts';
import { type Audience, rulesFor } from './rules/rules.ts';
import { type Inquiry, locate } from './search/locate/locate.ts';
import { type Search, searchCode } from './search/search.ts';
import { openVectors } from './vectors/open.ts';

export interface MemoryOptions extends IndexerOptions {
  env: NodeJS.ProcessEnv;
  settings: Settings;
  isHidden: IsHidden;
  scrub: Scrub;
  trustsLastSize?: boolean;
}

export type Memory = Awaited<ReturnType<typeof openMemory>>;

/** The work that grows with a change. A server leaves it to its background process when the change is large. */
const HEAVY_WORK = { fill, reviewChange, findTwins };
type HeavyWork = typeof HEAVY_WORK;
export const MEMORY_JOB = 'memory';

/** Enough for the background process to open the same repository in the same way. */
export type Address = ReturnType<typeof addressOf>;

export function addressOf({ cache, repository, env, settings }: MemoryOptions) {
  const { id: cacheId, root, source } = repository;
  const copy = source && { ...source, cacheId, checkout: source.checkout.root };
  return { home: cache.home, root, copy, env: { ...env }, settings };
}

export interface MemoryOrder {
  work: keyof HeavyWork;
  subject: unknown;
}

/** The background's side of `elsewhere`. */
export async function carryOut({ work, subject }: MemoryOrder, options: MemoryOptions): Promise<unknown> {
  return HEAVY_WORK[work](subject as never, await openParts(options));
}

function elsewhere<Name extends keyof HeavyWork>(
  options: MemoryOptions,
  work: Name,
  subject: Parameters<HeavyWork[Name]>[0],
): Promise<Awaited<ReturnType<HeavyWork[Name]>>> {
  return inBackground(MEMORY_JOB, { ...addressOf(options), work, subject }, options);
}

async function openParts(options: MemoryOptions) {
  const { cache, repository, env, settings } = options;
  const vectors = await openVectors(cache, repository, env);
  const spaces = await openSpaces({ ...options, vectors, embedders: settings.embedders, home: cache.home });
  const index = createCodeIndex(spaces, {
    ...options,
    fillElsewhere: (missing) => elsewhere(options, 'fill', missing),
  });
  return { ...options, ...settings.duplicates, git: repository.git, vectors, spaces, index };
}

/** All that Burnish knows about one repository. With the default settings it needs no model and no server. */
export async function openMemory(options: MemoryOptions) {
  const { cache, repository, settings } = options;
  const parts = await openParts(options);
  const { git, vectors, spaces, index } = parts;
  const isAnyLarge = (ranges: Range[]) => isHeavy(() => mostSourceBytesIn(git, ranges));
  const ruleFiles = new Map<string, RuleFile[]>();
  const review = async (change: ChangeSpec) =>
    (await isAnyLarge([change])) ? elsewhere(options, 'reviewChange', change) : reviewChange(change, parts);
  const history = createHistory(options);
  let ahead: { change: ChangeSpec; findings: Findings } | undefined;

  return {
    index,
    search: (search: Search) => searchCode(index, search),
    history,
    locate: (inquiry: Inquiry) => locate(inquiry, { index, history }),
    review: async (change: ChangeSpec) =>
      ahead && isDeepStrictEqual(ahead.change, change) ? ahead.findings : review(change),

    /** Has the findings ready for when `review` is asked. A fault is left for that to meet again. */
    async reviewAhead(change: ChangeSpec): Promise<void> {
      ahead = await review(change).then(
        (findings) => ({ change, findings }),
        () => undefined,
      );
    },

    drift: (range: Range) => measureDrift(range, parts),

    /** The functions that a run's change adds, and that another run's unmerged work adds too. */
    async unmergedTwins(range: Range, { base, others: runs }: { base: string; others: OtherRun[] }) {
      const others = await unmergedWork(git, base, runs);
      if (others.length === 0) return [];
      // Weighing the others takes a git for each, and most changes add no helper to compare with them.
      if (!(await isAnyLarge([range])) && (await helpersAddedIn(range, parts)).length === 0) return [];
      return (await isAnyLarge([range, ...others]))
        ? elsewhere(options, 'findTwins', { range, others })
        : findTwins({ range, others }, parts);
    },

    examples: createExamples({ ...parts, exemplars: settings.exemplars }),
    nearness: createNearness({ ...options, vectors, model: spaces.description.model }),
    documents: createDocuments({ ...options, vectors, model: spaces.description.model, globs: settings.documents }),

    async rules(commit: string, audience?: Audience) {
      // Most commands that open the memory read no rules, and need not load their parsers.
      const { readRuleFiles } = await import('./rules/read.ts');
      const files = ruleFiles.get(commit) ?? (await readRuleFiles(parts, commit));
      ruleFiles.set(commit, files);
      return rulesFor(files, audience);
    },

    /** Forgets all code and history, of every commit and embedder. */
    clearIndex: () =>
      cache.exclusively(indexLock(repository.id), async () => {
        await cache.indexedBlobs.clear(repository.id);
        await cache.indexedCommits.clear(repository.id);
        await vectors.clear(CODE_SPACES);
      }),
  };
}
