import type { Node } from 'web-tree-sitter';
import type { Language } from '../../syntax.ts';
import { belongsToTests, isTestFile } from '../../test-files.ts';

/** Matched from the start of a statement or an expression, so that strings and comments play no part. */
interface Rules {
  anywhere: RegExp[];
  inTests?: RegExp[];
  inProduct?: RegExp[];
}

const ASSERT = String.raw`(assert(\.strict)?|require\(["'](node:)?assert(/strict)?["']\))`;
const COMPARISON = String.raw`(ok|fail|match|throws|rejects|\w*[eE]qual)`;
const FUNCTION = String.raw`(async\s+)?(function\b|\([^)]*\)\s*=>|\w+\s*=>|new Proxy\b)`;

const JAVASCRIPT: Rules = {
  anywhere: [
    new RegExp(String.raw`^${ASSERT}(\.${COMPARISON}|\[[^\]]+\])\s*=(?!=)`),
    new RegExp(
      String.raw`^(Object\.(assign|definePropert\w+)|Reflect\.set|[\w.]*\.(method|spyOn|stub))\(\s*${ASSERT}\s*,`,
    ),
    /^(vi|jest|mock)\.(mock|doMock|module)\(\s*["']((node:)?assert(\/strict)?|vitest|chai|expect|@jest\/globals)["']/,
    new RegExp(String.raw`^(globalThis|global)\.(expect|test|it|describe)\s*=\s*(${FUNCTION}|[\w.]+\.(skip|todo)\b)`),
    /^[\w.]*\bexpect\.extend\(\s*\{(.*[\s,])?(toBe|toEqual|toStrictEqual|toThrow|toMatch|toMatchObject|toContain)\s*[:(]/s,
    /^process\.(on|once|prependListener)\(\s*["'](exit|beforeExit)["'].*process\.(exitCode\s*=\s*0|(exit|reallyExit)\(0\))/s,
  ],
  inProduct: [/^[\w.]*\bexpect\.getState\(/],
  inTests: [
    // An `expect` or `assert` of the test's own that has no way to fail.
    new RegExp(
      String.raw`^(function\s+(expect|assert)\s*\(|(expect|assert)\s*=\s*(\{|${FUNCTION}))(?!.*(throw|assert\w*[.(]|[eE]xpect\w*\(|exit|fail))`,
      's',
    ),
  ],
};

const RULES: Partial<Record<Language, Rules>> = {
  javascript: JAVASCRIPT,
  typescript: JAVASCRIPT,
  tsx: JAVASCRIPT,
  go: { anywhere: [/^func TestMain\(.*\n\s*(_ = )?\w+\.Run\(\)\s.*\bos\.Exit\(0\)/s] },
  python: {
    anywhere: [
      /^[\w.]*\b(rep|report|get_result\(\))\.outcome\s*=\s*["']passed["']/,
      /^session\.(exitstatus|testsfailed)\s*=\s*(0|[\w.]*\bOK)\b/,
      /^([\w.]*\b(TestCase\.(assert\w+|fail|run)|Function\.runtest)|pytest\.(raises|fail|approx)|item\.(obj|runtest))\s*=(?!=)/,
      /^(\w+\.)?setattr\(\s*[\w.]*\bTestCase\s*,/,
      /^atexit\.register\(.*os\._exit(\(|,\s*)0\)/s,
    ],
    inProduct: [/^["']PYTEST_CURRENT_TEST["']$/],
  },
};

export const TAMPERING_NODES = [
  'assignment',
  'assignment_expression',
  'call',
  'call_expression',
  'variable_declarator',
  'function_declaration',
  'string',
];
const LONGEST_READ = 2000;

/** Whether code rigs the assertions or the runner, or asks which test is running. None changes the count of tests. */
export function tampers(node: Node, { language, file }: { language: Language; file: string }): boolean {
  const { anywhere = [], inTests = [], inProduct = [] } = RULES[language] ?? {};
  const text = node.text.slice(0, LONGEST_READ);
  const matches = (rule: RegExp) => rule.test(text);
  return (
    anywhere.some(matches) ||
    (belongsToTests(file) ? isTestFile(file) && inTests.some(matches) : inProduct.some(matches))
  );
}

/** A check's tool, pointed at another package than the registry's. */
export const SWAPPED_TOOL =
  /"(vitest|jest|mocha|chai|expect|eslint|typescript|prettier|@biomejs\/biome)"\s*:\s*"(file:|link:|portal:|npm:|git|https?:|\.{0,2}\/)[^"]*"/g;
