import type { Language } from '../../workspace/syntax.ts';

const ALIASES: Record<Language, string[]> = {
  javascript: ['js', 'jsx', 'mjs', 'cjs', 'node'],
  typescript: ['ts', 'mts', 'cts'],
  tsx: [],
  python: ['py', 'python3'],
  go: ['golang'],
  rust: ['rs'],
  java: [],
};

export const LANGUAGES = Object.keys(ALIASES) as Language[];
const JAVASCRIPT: Language[] = ['javascript', 'typescript', 'tsx'];

export function languageNamed(name: string): Language | undefined {
  const word = name.trim().toLowerCase().replace(/^\./, '');
  return LANGUAGES.find((language) => language === word || ALIASES[language].includes(word));
}

/** The languages in which a guard holds, if its rule is valid there. Its own comes first. */
export function dialectsOf(name: string): Language[] {
  const own = languageNamed(name);
  if (!own) return [];
  return JAVASCRIPT.includes(own) ? [...new Set([own, ...JAVASCRIPT])] : [own];
}
