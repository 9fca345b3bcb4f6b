import { createHash } from 'node:crypto';
import { decodeText, isBinary } from '../../../config/text-file.ts';
import type { Chunk, ContentExclusion, Keywords } from '../../../shapes/code/chunk.ts';
import type { IndexedBlob } from '../../../store/tables/caches/indexed-blobs.ts';
import type { Language } from '../../../workspace/syntax.ts';
import { embedStructure } from '../../embedders/structure.ts';
import { embedWeights } from '../../embedders/words.ts';
import { type CodeFunction, cutSource } from '../../functions/cut.ts';
import { type Description, describe, type Terms, weighTerms } from '../../terms.ts';
import { writtenByProgram } from '../exclusions.ts';
import { cutPassages } from './passages.ts';

/** Part of every blob's key: raise it whenever the same content would get other chunks or keywords. */
export const ANALYSIS_VERSION = 1;

export interface AnalysisTask {
  bytes: Uint8Array;
  /** Prose is cut at its headings, and other text into runs of lines. */
  kind: Language | 'prose' | 'text';
  /** Reads the file even if it says that it is generated. */
  distrust: boolean;
  /** Whether an embedding model will need the chunks' text. */
  keepTexts: boolean;
}

export interface Analysis extends IndexedBlob {
  /** The built-in vectors: the structure of each function, and the description of each chunk. */
  structure: Float32Array[];
  description: Float32Array[];
  texts: string[];
}

const WAIVER =
  /(?:^|\/\/[/!]?|\/\*+|#|^\s*\*|""")[ \t]*burnish-allow-duplicate:[ \t]*(?!\*\/|""")(\S.*?)[ \t]*(?:(?:\*\/|""").*)?$/im;

/** The import statements of all the parsed languages, closely enough to tell which modules and names a file brings in. */
const IMPORT = new RegExp(
  [
    /^(?:import|export) +(?:type +)?(?:\w+, *)?\{[^}]{0,5000}\} *from.*/, // JavaScript, over several lines
    /^(?:from +\S+ +)?import +\([^)]{0,5000}\)/, // Go and Python, over several lines
    /^(?:pub +)?use +[\w:]+[^;]{0,5000};/, // Rust
    /^(?:import|from) +[\w.*'"].*/,
    /^(?:const|let|var) +(?:\{[^}]{0,5000}\}|[\w$]+) *= *require\(.*/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'gm',
);

export function emptyAnalysis(exclusion: ContentExclusion | null): Analysis {
  return {
    exclusion,
    hasErrors: false,
    chunks: [],
    keywords: [],
    imports: [],
    structure: [],
    description: [],
    texts: [],
  };
}

/** All that the index keeps of one blob. It depends on nothing but the task, so it can run on any thread. */
export async function analyse({ bytes, kind, distrust, keepTexts }: AnalysisTask): Promise<Analysis> {
  const isCode = kind !== 'prose' && kind !== 'text';
  if (isBinary(bytes) && !(isCode && distrust)) return emptyAnalysis('binary');
  const source = decodeText(bytes);
  const lines = source.split('\n');
  const exclusion = distrust ? undefined : writtenByProgram(lines, source.length);
  if (exclusion) return emptyAnalysis(exclusion);

  const analysis = emptyAnalysis(null);
  const add = (chunk: Chunk, description: Description) => {
    const terms = describe(description);
    analysis.chunks.push(chunk);
    analysis.keywords.push(toKeywords(terms, chunk));
    analysis.description.push(embedWeights(weighTerms(terms)));
    if (keepTexts) analysis.texts.push(textOf(description));
  };

  const { functions, hasErrors } = isCode ? await cutSource(kind, source) : { functions: [], hasErrors: false };
  for (const fn of functions) {
    const body = lines.slice(fn.startLine - 1, fn.endLine).join('\n');
    add(toChunk(fn, body, lines), { name: fn.symbol, comment: fn.comment, body });
    analysis.structure.push(embedStructure(fn));
  }

  const { imports, rest } = isCode ? separateImports(source) : { imports: [], rest: source };
  const restLines = isCode ? rest.split('\n') : lines;
  for (const passage of cutPassages(restLines, analysis.chunks, { isProse: kind === 'prose' })) {
    add(passage, { name: passage.symbol, body: restLines.slice(passage.startLine - 1, passage.endLine).join('\n') });
  }
  return { ...analysis, imports, hasErrors };
}

function toChunk(fn: CodeFunction, body: string, lines: string[]): Chunk {
  const { symbol, startLine, endLine, container, exported, trivial, isTest, size, constants, calls, comment } = fn;
  const digest = createHash('sha1').update(body).digest('base64url').slice(0, 12);
  const text = `${comment}\n${body}`;
  const waiver = /burnish-allow/i.test(text) ? WAIVER.exec(text)?.[1] : undefined;
  let commentLine = startLine;
  while (comment && commentLine > 1 && comment.includes(lines[commentLine - 2]?.trim() ?? '')) commentLine--;
  return {
    symbol,
    startLine,
    endLine,
    fn: { container, commentLine, exported, trivial, isTest, digest, size, constants, calls, waiver },
  };
}

function toKeywords({ name, summary, comment, body }: Terms, { fn }: Chunk): Keywords {
  return {
    name: name.join(' '),
    summary: summary.join(' '),
    comment: comment.join(' '),
    body: body.join(' '),
    calls: fn?.calls.join(' ') ?? '',
  };
}

/** A docstring is in the body already. */
function textOf({ comment = '', body }: Description): string {
  return body.includes(comment) ? body : `${comment}\n${body}`;
}

/** Splits a source into the words of its imports, and the same lines with the imports blanked. */
function separateImports(source: string): { imports: string[]; rest: string } {
  const words = new Set<string>();
  const rest = source.replace(IMPORT, (statement) => {
    for (const word of statement.match(/[\w$-]+/g) ?? []) words.add(word);
    return statement.replace(/[^\n]+/g, '');
  });
  return { imports: [...words], rest };
}
