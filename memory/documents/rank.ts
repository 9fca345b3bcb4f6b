import { scoreByWords } from '../recall/shared-words.ts';
import type { Entry } from './read.ts';

/** The cosines of the entries that are nearest to a request, best first. */
interface Nearness {
  cosines: Map<Entry, number>;
  /** They come from a model. Hashed words also meet by chance, so without one an entry must share a word. */
  knowsMeaning: boolean;
}

const COSINE_SHARE = { builtIn: 0.15, model: 0.5 };
/** Models differ in what they call near, so only the few nearest can get in without a shared word. */
const BY_MEANING_ALONE = { most: 3, cosine: 0.35 };
/** What the newest entry gains over the oldest. */
const RECENCY_BONUS = 0.25;

/** The entries that bear on `topic`, best first. Of those that say the same, only the best stays. */
export function rankEntries(entries: Entry[], topic: string, { cosines, knowsMeaning }: Nearness): Entry[] {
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
