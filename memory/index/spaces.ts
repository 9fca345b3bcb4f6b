import type { Scrub } from '../../config/secrets/scrub.ts';
import { BUILT_IN, type EmbedderSetting, type Settings } from '../../config/settings.ts';
import type { SizeOptions } from '../embedders/models/size.ts';
import { STRUCTURE } from '../embedders/structure.ts';
import type { TextEmbedder } from '../embedders/text-embedder.ts';
import { WORDS } from '../embedders/words.ts';
import type { VectorSpace, VectorStore } from '../vectors/vector-store.ts';

/** Functions have a vector for the duplicate gate; all chunks have one for search. */
export const ASPECTS = ['description', 'structure'] as const;
export type Aspect = (typeof ASPECTS)[number];

/** Where a blob's summary says how many vectors it has. */
export const COUNT_OF = { description: 'chunkCount', structure: 'functionCount' } as const;

interface Space {
  vectors: VectorSpace;
  /** Missing where the embedder is the built-in one. */
  model?: TextEmbedder;
}

export type Spaces = Record<Aspect, Space>;

/** Starts the id of every space that holds code. */
export const CODE_SPACES = 'code-';

/** A space is named for its embedder, so a change of embedder finds its space empty and fills it. */
export async function openSpaces(
  options: {
    vectors: VectorStore;
    embedders: Settings['embedders'];
    env: NodeJS.ProcessEnv;
    scrub: Scrub;
  } & SizeOptions,
): Promise<Spaces> {
  const { vectors, embedders } = options;
  const openModel = async (setting: EmbedderSetting) => {
    if (setting.name.toLowerCase() === BUILT_IN) return undefined;
    return (await import('../embedders/models/open.ts')).openEmbedder(setting, options);
  };
  const forGate = await openModel(embedders.duplicates);
  const isShared = JSON.stringify(embedders.duplicates) === JSON.stringify(embedders.search);
  const forSearch = isShared ? forGate : await openModel(embedders.search);

  const open = (aspect: Aspect, builtIn: typeof WORDS, model?: TextEmbedder): Space => {
    const { id, dimensions } = model ?? builtIn;
    return { model, vectors: vectors.space({ id: `${CODE_SPACES}${aspect}-${id}`, dimensions }) };
  };
  return { structure: open('structure', STRUCTURE, forGate), description: open('description', WORDS, forSearch) };
}
