import type { Node } from 'web-tree-sitter';
import type { Language } from '../../syntax.ts';
import { isTestFile } from '../../test-files.ts';

/** How far a blanket suppression reaches. */
export type Reach = 'file' | 'line';

type Rules = Partial<Record<Reach, RegExp[]>>;

/** Matched against a comment without its markers. What comes after `--` in an ESLint directive is a reason. */
const JAVASCRIPT: Rules = {
  file: [
    /^(es|ox|ts)lint[-:]disable(\s|$)/,
    /^eslint\s+[\w@/-]+"?\s*:\s*\[?\s*["']?(off|0)\b/,
    /^(@ts-nocheck|biome-ignore-all|deno-lint-ignore-file)\b/,
  ],
  line: [
    /^(es|ox|ts)lint[-:]disable-(next-)?line\s*(--|$)/,
    /^biome-ignore(-start)?\s+lint\s*(:|$)/,
    /^deno-lint-ignore\s*(--|$)/,
    // TypeScript's directives cannot name a rule, so a reason stands in for one.
    /^@ts-(ignore|expect-error)\W*$/,
  ],
};

const COMMENTS: Record<Language, Rules> = {
  javascript: JAVASCRIPT,
  typescript: JAVASCRIPT,
  tsx: JAVASCRIPT,
  python: {
    file: [
      /^(ruff|flake8)\s*:\s*noqa\b/i,
      /^mypy:.*\b(ignore[-_]errors|disable[-_]error[-_]code)\b/,
      /^pylint:\s*(skip-file|disable\s*=\s*all)\b/,
      /^pyright:\s*(basic\b|.*=\s*(false|none)\b)/,
    ],
    line: [/(^|#\s*)noqa\b(?!\s*:\s*[a-z]+\d)/i, /(^|#\s*)(type|pyright|ty):\s*ignore\b(?!\s*\[\s*\w)/],
  },
  go: { file: [/^lint:file-ignore\b/], line: [/^nolint(:all\b|\s*(\/\/|$))/, /^revive:disable(-(next-)?line)?\s*$/] },
  rust: {},
  java: { line: [/^(CHECKSTYLE:\s*OFF|NOPMD|NOSONAR)\s*$/] },
};

const RUST_GROUP =
  /\b(allow|expect)\([^)]*(?<![\w:])(warnings|unused|clippy::(all|correctness|suspicious|style|complexity|perf))\s*[,)]/;

export const SUPPRESSING_NODES = [
  'comment',
  'line_comment',
  'block_comment',
  'attribute_item',
  'inner_attribute_item',
  'annotation',
];

/** Undefined for a node that suppresses nothing, or only named rules in a small place. */
export function blanketReach(node: Node, { language, file }: { language: Language; file: string }): Reach | undefined {
  if (node.type === 'annotation') return /^@SuppressWarnings\(.*"all"/s.test(node.text) ? 'line' : undefined;
  if (node.type === 'attribute_item') return RUST_GROUP.test(node.text) ? 'line' : undefined;
  if (node.type === 'inner_attribute_item') return /^#!\[(cfg_attr\(.*)?allow\(/s.test(node.text) ? 'file' : undefined;

  const text = node.text.replace(/^(\/\/+|\/\*+|#+)\s*|\s*\*\/$/g, '');
  if (isClosedRange(text, node)) return undefined;
  // A test hands wrong types to the code on purpose.
  if (text.startsWith('@ts-expect-error') && isTestFile(file)) return undefined;
  if (node.parent?.parent === null && coversWholeFile(text, node)) return 'file';
  const rules = COMMENTS[language];
  return (['file', 'line'] as const).find((reach) => rules[reach]?.some((rule) => rule.test(text)));
}

/** Named rules that are switched on again further down. */
function isClosedRange(text: string, node: Node): boolean {
  if (!/^eslint-disable\s+[\w@]/.test(text)) return false;
  return /\/\*\s*eslint-enable\b/.test(node.tree.rootNode.text.slice(node.endIndex));
}

/** Directives of one line that mean the whole file when they come before its code. */
function coversWholeFile(text: string, node: Node): boolean {
  if (!/^(type:\s*ignore|nolint)\b/.test(text)) return false;
  let above = node.previousNamedSibling;
  while (above?.type === 'comment') above = above.previousNamedSibling;
  return above === null;
}
