import { createRequire } from 'node:module';
import type { NapiConfig, SgNode } from '@ast-grep/napi';
import type { GuardRule } from '../../../shapes/learning/guard.ts';
import type { Language } from '../../../workspace/syntax.ts';
import type { Span } from './messages.ts';

const load = createRequire(import.meta.url);
const BUILT_IN: Partial<Record<Language, string>> = { javascript: 'JavaScript', typescript: 'TypeScript', tsx: 'Tsx' };
const PACKAGED: Language[] = ['python', 'go', 'rust', 'java'];
let isRegistered = false;

export function parse(language: Language, source: string): SgNode {
  const library: typeof import('@ast-grep/napi') = load('@ast-grep/napi');
  if (PACKAGED.includes(language) && !isRegistered) {
    // The library takes only one such call.
    library.registerDynamicLanguage(Object.fromEntries(PACKAGED.map((name) => [name, load(`@ast-grep/lang-${name}`)])));
    isRegistered = true;
  }
  return library.parse(BUILT_IN[language] ?? language, source).root();
}

/** A search with it throws ast-grep's own error if the rule is not valid in the tree's language. */
export const configOf = ({ rule, constraints, utils }: GuardRule) => ({ rule, constraints, utils }) as NapiConfig;

export function spanOf(node: SgNode): Span {
  const { start, end } = node.range();
  const endsWithItsLine = end.column === 0 && end.line > start.line;
  return {
    start: start.index,
    end: end.index,
    startLine: start.line + 1,
    endLine: end.line + (endsWithItsLine ? 0 : 1),
  };
}
