import { createRequire } from 'node:module';
import path from 'node:path';
import type { Node, Parser } from 'web-tree-sitter';

/** The values are the names of tree-sitter grammars. */
const LANGUAGE_BY_EXTENSION = {
  '.ts': 'typescript',
  '.mts': 'typescript',
  '.cts': 'typescript',
  '.tsx': 'tsx',
  '.js': 'javascript',
  '.jsx': 'javascript',
  '.mjs': 'javascript',
  '.cjs': 'javascript',
  '.py': 'python',
  '.go': 'go',
  '.rs': 'rust',
  '.java': 'java',
} as const;

export type Language = (typeof LANGUAGE_BY_EXTENSION)[keyof typeof LANGUAGE_BY_EXTENSION];

export const GRAMMARS: Language[] = [...new Set(Object.values(LANGUAGE_BY_EXTENSION))];

export function languageOf(file: string): Language | undefined {
  const languages: Partial<Record<string, Language>> = LANGUAGE_BY_EXTENSION;
  return languages[path.extname(file).toLowerCase()];
}

export function extensionsOf(language: Language): string[] {
  return Object.entries(LANGUAGE_BY_EXTENSION).flatMap(([extension, its]) => (its === language ? [extension] : []));
}

/** Parses `source` and hands its root to `read`. The tree lives in WebAssembly memory, and is freed when `read` returns. */
export async function withSyntaxTree<T>(language: Language, source: string, read: (root: Node) => T): Promise<T> {
  const tree = (await parserFor(language)).parse(source);
  if (!tree) throw new Error(`The ${language} parser returned no tree.`);
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

const parsers = new Map<Language, Promise<Parser>>();
let runtime: Promise<typeof import('web-tree-sitter')> | undefined;

function parserFor(language: Language): Promise<Parser> {
  const parser = parsers.get(language) ?? loadParser(language);
  parsers.set(language, parser);
  return parser;
}

async function loadParser(language: Language): Promise<Parser> {
  runtime ??= import('web-tree-sitter').then(async (treeSitter) => {
    await treeSitter.Parser.init();
    return treeSitter;
  });
  const treeSitter = await runtime;
  const grammar = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${language}.wasm`);
  return new treeSitter.Parser().setLanguage(await treeSitter.Language.load(grammar));
}
