import { createHash } from 'node:crypto';
import { decodeText } from '../../config/text-file.ts';
import type { Chunk } from '../../store/shapes/chunk.ts';
import type { Language } from '../../workspace/syntax.ts';
import { embedStructure } from '../embedders/structure.ts';
import { embedWords } from '../embedders/words.ts';
import { cutFunctions } from '../functions/cut.ts';

/** The chunks of one blob, with both vectors of each. */
export interface Analysis {
  chunks: Chunk[];
  structure: Float32Array[];
  description: Float32Array[];
}

export async function analyse(language: Language, bytes: Uint8Array): Promise<Analysis> {
  const source = decodeText(bytes);
  const lines = source.split('\n');
  const analysis: Analysis = { chunks: [], structure: [], description: [] };

  for (const fn of await cutFunctions(language, source)) {
    const { symbol, container, startLine, endLine, exported, trivial, comment } = fn;
    const body = lines.slice(startLine - 1, endLine).join('\n');
    const digest = createHash('sha1').update(body).digest('base64url').slice(0, 12);
    analysis.chunks.push({ symbol, container, startLine, endLine, exported, trivial, digest });
    analysis.structure.push(embedStructure(fn));
    analysis.description.push(embedWords({ name: symbol, comment, body }));
  }
  return analysis;
}
