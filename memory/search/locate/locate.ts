import type { History, Precedent } from '../../history/history.ts';
import type { CodeIndex } from '../../index/code-index.ts';
import { termsOf } from '../../terms.ts';
import { type SearchResult, searchCode } from '../search.ts';

export interface Inquiry {
  commit: string;
  request: string;
  /** The most files. */
  limit: number;
  /** False leaves history out. */
  history?: boolean;
}

/** Each list has its best first. */
export interface Whereabouts {
  files: { file: string; why: string }[];
  precedents: Precedent[];
  helpers: SearchResult[];
}

const PRECEDENTS = 3;
const HELPERS = 5;

/** Where a request will probably be carried out, what was done like it before, and what it could call. */
export async function locate(
  { commit, request, limit, history: usesHistory = true }: Inquiry,
  { index, history }: { index: CodeIndex; history: History },
): Promise<Whereabouts> {
  const hits = await searchCode(index, { tree: commit, query: request, limit: 10 * limit });
  const files = hits
    .filter((hit) => hit === hits.find(({ file }) => file === hit.file))
    .map(({ file, startLine }) => ({ file, why: `matches the request at line ${startLine}` }));

  const asked = new Set(termsOf(request));
  const similar = (usesHistory ? await history.pastOf(commit) : [])
    .map((past) => ({ ...past, shared: past.terms.split(' ').filter((term) => asked.has(term)).length }))
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared);
  return {
    files: files.slice(0, limit),
    precedents: history.show(similar, PRECEDENTS),
    helpers: await searchCode(index, { tree: commit, query: request, limit: HELPERS, helpersOnly: true }),
  };
}
