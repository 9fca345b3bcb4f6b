import type { Scrub } from '../../config/secrets/scrub.ts';
import type { Cache } from '../../store/cache.ts';
import type { Repository } from '../../workspace/git/repository.ts';
import type { TextEmbedder } from '../embedders/text-embedder.ts';
import { embedWords, WORDS } from '../embedders/words.ts';
import { fillSpace, keyOf } from '../recall/meaning.ts';
import { scoreByWords } from '../recall/shared-words.ts';
import type { VectorStore } from '../vectors/vector-store.ts';
import { type Entry, readEntries } from './read.ts';
import type { Wanted } from './sources.ts';

interface DocumentOptions extends Wanted {
  cache: Cache;
  repository: Repository;
  scrub: Scrub;
  vectors: VectorStore;
  /** The search embedder, unless that is the built-in one. */
  model?: TextEmbedder;
  signal?: AbortSignal;
}

/** Hears of each file that may be misread. */
type Warn = (text: string) => unknown;

const NEAREST = 100;

/** The cosines of the entries that are nearest to a request, best first. */
interface Nearest {
  cosines: Map<Entry, number>;
  /** They come from a model. Hashed words also meet by chance, so without one an entry must share a word. */
  knowsMeaning: boolean;
}

const COSINE_SHARE = { builtIn: 0.15, model: 0.5 };
/** Models differ in what they call near, so only the few nearest can get in without a shared word. */
const BY_MEANING_ALONE = { most: 3, cosine: 0.35 };
/** What the newest entry gains over the oldest. */
const RECENCY_BONUS = 0.25;

/** The team's own notes. The files are the record: a vector only helps to rank an entry that they hold now. */
export function createDocuments(options: DocumentOptions) {
  const { cache, repository, model, signal } = options;
  const { id, dimensions } = model ?? WORDS;
  const space = options.vectors.space({ id: `documents-${id}`, dimensions });
  async function embed(texts: string[]): Promise<Float32Array[]> {
    signal?.throwIfAborted();
    return model?.embed(texts, signal) ?? texts.map((body) => embedWords({ body }));
  }
  const alone = <T>(work: () => Promise<T>) => cache.exclusively(`documents-${repository.id}`, work);

  async function read(target: string, warn?: Warn, withCheckout = true): Promise<Entry[]> {
    const { entries, warnings } = await readEntries(options, target, { withCheckout });
    for (const warning of warnings) await warn?.(warning);
    return entries;
  }

  /** Embeds the entries that have no vector yet. */
  async function fill(entries: Entry[]) {
    const byKey = new Map(entries.map((entry) => [keyOf(textOf(entry)), entry]));
    return { byKey, embedded: await fillSpace(space, entries.map(textOf), embed) };
  }

  async function rank(entries: Entry[], topic: string): Promise<Entry[]> {
    if (entries.length === 0) return [];
    const query = await embed([topic]);
    const cosines = await alone(async () => {
      const { byKey } = await fill(entries);
      const [matches = []] = await space.nearest(query, { among: new Set(byKey.keys()), limit: NEAREST, minimum: 0 });
      return new Map(matches.map(({ key, score }) => [byKey.get(key) as Entry, score]));
    });
    return rankEntries(entries, topic, { cosines, knowsMeaning: model !== undefined });
  }

  return {
    /** The entries that bear on `topic`, best first. */
    recall: async (target: string, topic: string, warn?: Warn) => rank(await read(target, warn), topic),

    /** The same of one commit, whatever the checkout holds. */
    recallAt: async (commit: string, topic: string, warn?: Warn) => rank(await read(commit, warn, false), topic),

    /** Leaves a vector for each entry, and no others. */
    sync: (target: string, warn?: Warn) =>
      alone(async () => {
        const { byKey, embedded } = await fill(await read(target, warn));
        const stale = [...(await space.keys())].filter((key) => !byKey.has(key));
        await space.remove(stale);
        return { entries: byKey.size, embedded, forgotten: stale.length };
      }),
  };
}

function textOf({ context, text }: Entry): string {
  return [...context, text].join('\n');
}

/** The entries that bear on `topic`, best first. Of those that say the same, only the best stays. */
function rankEntries(entries: Entry[], topic: string, { cosines, knowsMeaning }: Nearest): Entry[] {
  const worded = entries.map(({ context, text }) => ({ text, background: context.join('\n') }));
  const byWords = scoreByWords(worded, topic, 1);
  const best = byWords.reduce((most, score) => Math.max(most, score), Number.MIN_VALUE);
  const share = COSINE_SHARE[knowsMeaning ? 'model' : 'builtIn'];
  const byMeaning = [...cosines]
    .filter(([, cosine]) => knowsMeaning && cosine >= BY_MEANING_ALONE.cosine)
    .slice(0, BY_MEANING_ALONE.most)
    .map(([entry]) => entry);

  const seen = new Set<string>();
  return entries
    .map((entry, i) => ({ entry, words: (byWords[i] ?? 0) / best }))
    .filter(({ entry, words }) => words > 0 || byMeaning.includes(entry))
    .map(({ entry, words }) => {
      const relevance = (1 - share) * words + share * (cosines.get(entry) ?? 0);
      return { entry, score: relevance * (1 + RECENCY_BONUS * entry.recency) };
    })
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry)
    .filter(({ fingerprint }) => !seen.has(fingerprint) && seen.add(fingerprint));
}
