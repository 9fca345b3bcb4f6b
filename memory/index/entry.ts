import type { TreeFile } from '../../workspace/git/trees.ts';
import { languageOf } from '../../workspace/syntax.ts';
import { ANALYSIS_VERSION, type AnalysisTask } from './analysis/analyse.ts';

/** A file, and how the index reads it. */
export interface Entry extends TreeFile, Pick<AnalysisTask, 'kind' | 'distrust'> {
  /** Names what was made of the blob. Equal content is indexed once, at whatever path and commit it stands. */
  key: string;
}

export function toEntry({ path, blob }: TreeFile, distrust = false): Entry {
  const kind = languageOf(path) ?? (/\.(md|mdx|mdc|markdown)$/i.test(path) ? 'prose' : 'text');
  return { path, blob, kind, distrust, key: `${blob}.${kind}${distrust ? '!' : ''}.${ANALYSIS_VERSION}` };
}

export function isCode({ kind }: Entry): boolean {
  return kind !== 'prose' && kind !== 'text';
}
