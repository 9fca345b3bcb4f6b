import { createRequire } from 'node:module';
import type { NapiConfig, SgNode } from '@ast-grep/napi';
import type { GuardRule } from '../../../shapes/learning/guard.ts';
import type { Language } from '../../../workspace/syntax.ts';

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

/** Throws ast-grep's own error if the rule is not valid in the tree's language. */
export function findAll(root: SgNode, { rule, constraints, utils }: GuardRule): SgNode[] {
  return root.findAll({ rule, constraints, utils } as NapiConfig);
}
