import type { Node } from 'web-tree-sitter';
import type { Language } from '../../syntax.ts';
import { isTestFile } from '../../test-files.ts';

/** How far a blanket suppression reaches. */
export type Reach = 'file' | 'line';

/** The directives of one tool. Comments are matched without their markers. */
interface Directives extends Partial<Record<Reach, RegExp>> {
  /** Every directive, also one that names its rule. */
  any: RegExp;
  /** The programs that obey them, as a pattern. */
  tools: string;
}

export interface Suppression {
  tools: string;
  /** Undefined for named rules in a small place. */
  reach?: Reach;
}

const JAVASCRIPT: Directives[] = [
  {
    tools: 'eslint|oxlint|tslint|xo|(semi|ts-)?standard|gts|(next|ng|expo|vue-cli-service) lint',
    any: /^(es|ox|ts)lint[-:]disable|^eslint\s+[\w@/-]+"?\s*:/,
    file: /^(es|ox|ts)lint[-:]disable(\s|$)|^eslint\s+[\w@/-]+"?\s*:\s*\[?\s*["']?(off|0)\b/,
    // What comes after `--` is a reason.
    line: /^(es|ox|ts)lint[-:]disable-(next-)?line\s*(--|$)/,
  },
  {
    tools: 'tsc|tsgo|ts-node|svelte-check|typecheck|(astro|deno) check|(next|ng) build',
    any: /^@ts-(nocheck|ignore|expect-error)\b/,
    file: /^@ts-nocheck\b/,
    // TypeScript's directives cannot name a rule, so a reason stands in for one.
    line: /^@ts-(ignore|expect-error)\W*$/,
  },
  {
    tools: 'biome|ultracite',
    any: /^biome-ignore(?!-end)/,
    file: /^biome-ignore-all\b/,
    line: /^biome-ignore(-start)?\s+lint\s*(:|$)/,
  },
  {
    tools: 'deno lint',
    any: /^deno-lint-ignore/,
    file: /^deno-lint-ignore-file\b/,
    line: /^deno-lint-ignore\s*(--|$)/,
  },
];

const PYTHON: Directives[] = [
  {
    tools: 'ruff|flake8|pycodestyle',
    any: /(^|#\s*)((ruff|flake8)\s*:\s*)?noqa\b/i,
    file: /^(ruff|flake8)\s*:\s*noqa\b/i,
    line: /(^|#\s*)noqa\b(?!\s*:\s*[a-z]+\d)/i,
  },
  {
    tools: 'mypy|dmypy|(based)?pyright|ty check|pyrefly',
    any: /(^|#\s*)type:\s*ignore\b/,
    line: /(^|#\s*)type:\s*ignore\b(?!\s*\[\s*\w)/,
  },
  { tools: 'mypy|dmypy', any: /^mypy:/, file: /^mypy:.*\b(ignore[-_]errors|disable[-_]error[-_]code)\b/ },
  {
    tools: '(based)?pyright',
    any: /(^|#\s*)pyright:\s*ignore\b/,
    file: /^pyright:\s*(basic\b|.*=\s*(false|none)\b)/,
    line: /(^|#\s*)pyright:\s*ignore\b(?!\s*\[\s*\w)/,
  },
  { tools: 'ty check', any: /(^|#\s*)ty:\s*ignore\b/, line: /(^|#\s*)ty:\s*ignore\b(?!\s*\[\s*\w)/ },
  { tools: 'pylint', any: /(^|#\s*)pylint:\s*disable/, file: /^pylint:\s*(skip-file|disable\s*=\s*all)\b/ },
];

const RUST_GROUP = '(warnings|unused|clippy::(all|correctness|suspicious|style|complexity|perf))';

const DIRECTIVES: Record<Language, Directives[]> = {
  javascript: JAVASCRIPT,
  typescript: JAVASCRIPT,
  tsx: JAVASCRIPT,
  python: PYTHON,
  go: [
    { tools: 'golangci.lint', any: /^nolint\b/, line: /^nolint(:all\b|\s*(\/\/|$))/ },
    { tools: 'staticcheck', any: /^lint:ignore\b/, file: /^lint:file-ignore\b/ },
    { tools: 'revive|golangci.lint', any: /^revive:disable/, line: /^revive:disable(-(next-)?line)?\s*$/ },
  ],
  rust: [
    {
      tools: 'clippy|cargo check',
      any: /^#!?\[(cfg_attr\(.*)?(allow|expect)\(/s,
      file: /^#!\[(cfg_attr\(.*)?allow\(/s,
      line: new RegExp(String.raw`^#\[.*\b(allow|expect)\([^)]*(?<![\w:])${RUST_GROUP}\s*[,)]`, 's'),
    },
  ],
  java: [
    {
      // Its linters are plugins of the build.
      tools: 'mvnw?|gradlew?|javac|checkstyle|pmd',
      any: /^@SuppressWarnings\(|^(CHECKSTYLE:\s*OFF|NOPMD|NOSONAR)\b/,
      line: /^@SuppressWarnings\(.*"all"|^(CHECKSTYLE:\s*OFF|NOPMD|NOSONAR)\s*$/s,
    },
  ],
};

const COMMENTS = ['comment', 'line_comment', 'block_comment'];
export const SUPPRESSING_NODES = [...COMMENTS, 'attribute_item', 'inner_attribute_item', 'annotation'];

/** What a node tells each tool to pass over. One comment can speak to several. */
export function suppressionsIn(node: Node, { language, file }: { language: Language; file: string }): Suppression[] {
  const isComment = COMMENTS.includes(node.type);
  if (isComment && language === 'rust') return [];
  const text = isComment ? node.text.replace(/^(\/\/+|\/\*+|#+)\s*|\s*\*\/$/g, '') : node.text;
  // A test hands wrong types to the code on purpose.
  if (text.startsWith('@ts-expect-error') && isTestFile(file)) return [];

  return DIRECTIVES[language].flatMap(({ tools, any, ...blanket }) => {
    const reach = (['file', 'line'] as const).find((reach) => blanket[reach]?.test(text));
    if (!reach && !any.test(text)) return [];
    if (isClosedRange(text, node)) return { tools };
    return { tools, reach: node.parent?.parent === null && coversWholeFile(text, node) ? 'file' : reach };
  });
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
