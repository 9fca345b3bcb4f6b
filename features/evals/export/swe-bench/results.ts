// SWE-bench grades by the ids of single tests, passing ones too, which Burnish's own grading never needs.
import { namingTests } from '../../../../workspace/checks/parse/tally.ts';

/** A title that ends in a time loses that too, or its id would depend on whether the runner adds another. */
const TIME = String.raw`(?: [(\[]?[\d.]+ ?m?s[)\]]?)*`;
const UNITTEST = String.raw`(\w+ \([\w.]+\))`;

/** A result's line in each runner's output, with the id as its group. JavaScript and Perl read these alike. */
const RESULTS = {
  PASSED: [
    String.raw`^PASSED (\S+::.+)$`,
    String.raw`^${UNITTEST}(?:\n(?!\w+ \().*)? \.\.\. ok$`,
    String.raw`--- PASS: (\S+) \(`,
    String.raw`^test (.+?)(?: - should panic)? \.\.\. ok$`,
    String.raw`^ *ok \d+ (?!.* # (?:SKIP|TODO))(?:- )?(.+)$`,
    String.raw`^ *(?:✓|✔|\(pass\)) +(.+?)${TIME}$`,
  ],
  FAILED: [
    String.raw`^(?:FAILED|ERROR) (\S+?::[^\s\[]+(?:\[.*?\])?)(?: - .*)?$`,
    `^(?:FAIL|ERROR): ${UNITTEST}`,
    String.raw`--- FAIL: (\S+) \(`,
    String.raw`^test (.+?)(?: - should panic)? \.\.\. FAILED$`,
    String.raw`^ *not ok \d+ (?:- )?(.+)$`,
    String.raw`^ *(?:✕|×|✖|✘|\(fail\)|\d+\)) +(.+?)${TIME}$`,
  ],
};

/** node:test gives a result for a suite as for a test. */
const SUITES = [`^ *▶ (.+?)${TIME}$`, String.raw`^ *(?:not )?ok \d+ - (.+)\n.*\n.*\n *type: 'suite'$`];

/** The runners that name the tests which pass only when an option asks for it. */
const VERBOSE: [runner: RegExp, option: string][] = [
  [/\bvitest\b/, '--reporter=verbose'],
  [/\bjest\b/, '--verbose'],
  [/\b_?mocha\b/, '--reporter=spec'],
  [/ -m unittest\b/, '-v'],
  [/\bmanage\.py test\b/, '-v 2'],
];

export interface Results {
  passed: Set<string>;
  /** An id that two tests share has failed if either has. */
  failed: Set<string>;
  /** With each test counted, whatever its id. */
  passes: number;
}

export function resultsIn(output: string): Results {
  const text = output.replaceAll('\r', '');
  const idsBy = (patterns: string[]) =>
    patterns.flatMap((pattern) => Array.from(text.matchAll(new RegExp(pattern, 'gm')), ([, id = '']) => id));
  const suites = new Set(idsBy(SUITES));
  const [passes = [], failures] = [RESULTS.PASSED, RESULTS.FAILED].map((patterns) =>
    idsBy(patterns).filter((id) => !suites.has(id)),
  );
  const failed = new Set(failures);
  return { passed: new Set(passes.filter((id) => !failed.has(id))), failed, passes: passes.length };
}

/** The same for a container, in the lines that SWE-bench's `parse_log_jest_json` reads: `[PASSED] ID`. */
export const RESULTS_IN_PERL = [
  String.raw`s/\e\[[\d;]*[A-Za-z]|\r//g;`,
  ...Object.entries(RESULTS).flatMap(([status, patterns]) =>
    patterns.map((pattern) => String.raw`print "[${status}] $1\n" while m'${pattern}'gm;`),
  ),
].join('\n');

/** Lines that may run the tests and name them all, the most faithful first. `steps` are what `command` comes down to. */
export function namingLines(command: string, steps: string[], root: string): string[] {
  const lines = steps.flatMap((step) => {
    const [, option] = VERBOSE.find(([runner]) => runner.test(step)) ?? [];
    if (!option) return [];
    const separator = /(^|&& )npm [^&|;]*$/.test(command) && !command.includes(' -- ') ? ' --' : '';
    // A script may keep the option from its runner, which then has to be called by itself.
    return [`${command}${separator} ${option}`, `PATH="$PWD/node_modules/.bin:$PATH" ${step} ${option}`];
  });
  return [...new Set([...lines, command])].map((line) => namingTests(line, root));
}

/** Gives the ids for a name as Burnish has it, `FILE > SUITE > TEST`. Each runner leaves out some of those parts. */
export function idFinder(ids: Iterable<string>): (name: string) => string[] {
  const byLastPart = new Map<string, { id: string; parts: string[] }[]>();
  for (const id of ids) {
    const parts = partsOf(id.replace(/^(\w+) \(([\w.]+?)(?:\.\1)?\)$/, '$2.$1'));
    const last = parts.at(-1) ?? '';
    // A name without parameters stands for all the cases of its test.
    for (const key of new Set([last, last.replace(/(?<=^\w+)\[.*/s, '')])) {
      const listed = byLastPart.get(key) ?? [];
      listed.push({ id, parts });
      byLastPart.set(key, listed);
    }
  }

  return (name) => {
    const wanted = partsOf(name);
    const scored = (byLastPart.get(wanted.at(-1) ?? '') ?? []).map(({ id, parts }) => {
      const shared = parts.slice(0, -1).filter((part) => wanted.includes(part)).length;
      return { id, score: shared - parts.length / 1000 };
    });
    const best = scored.reduce((most, { score }) => Math.max(most, score), -Infinity);
    return scored.filter(({ score }) => score === best).map(({ id }) => id);
  };
}

/** Nothing divides what stands in a parameter's brackets. */
function partsOf(name: string): string[] {
  const [, path = '', parameters = ''] = /^(.*?)((?<=\w)\[.*\])?$/s.exec(name) ?? [];
  const parts = path.split(/ [>›] |::|[./]/);
  return parts.with(-1, `${parts.at(-1)}${parameters}`);
}
