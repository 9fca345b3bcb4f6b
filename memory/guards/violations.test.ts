import { describe, expect, it } from 'vitest';
import type { GuardRule } from '../../shapes/learning/guard.ts';
import { repository } from '../../test/support/repository.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { guardByPerson } from './admission.ts';
import { runGuards } from './violations.ts';

type Files = Record<string, string | null>;

const NO_LOG = { language: 'javascript', rule: { pattern: 'console.log($$$)' } };
const NO_ARROW = { language: 'javascript', rule: { kind: 'arrow_function' } };
const FILLER = Array.from({ length: 12 }, (_, i) => `export const value${i} = ${i};\n`).join('');

const lessonOf = (guard: GuardRule, id = 'one', paths: string[] = []) => ({
  id,
  text: 'Do not.',
  paths,
  guard: { ...guard, enforced: true, why: null, replay: null },
});

function changeOf(before: Files, after: Files) {
  const repo = repository({ 'README.md': 'A project\n', ...before });
  const from = repo.git('rev-parse', 'HEAD');
  const scene = { git: gitIn(repo.root), isHidden: (file: string) => file.startsWith('private/'), scrub: String };
  return { scene, range: { from, to: `${repo.commit(after)}^{tree}` } };
}

async function flagged(rule: GuardRule, before: Files, after: Files, { paths = [] as string[], byCoder = false } = {}) {
  const { scene, range } = changeOf(before, after);
  const guard = await guardByPerson(scene, { guard: rule, paths }, range.from);
  const change = { ...range, trusted: byCoder ? range.from : undefined };
  const { violations } = await runGuards(scene, [lessonOf(guard, 'one', paths)], change);
  return violations.map(({ file, line }) => `${file}:${line}`);
}

describe('a guard', () => {
  it.each([
    ['py', 'print($$$)', 'a.py', 'def f():\n    print("é😀", 1)\n'],
    ['Python', 'raise $E(f"$$$")', 'a.py', 'def f(a):\n    raise ValueError(f"no {a}")\n'],
    ['golang', 'fmt.Println($A)', 'a.go', 'package a\nfunc f() { fmt.Println(1) }\n'],
    ['go', 'errors.New(fmt.Sprintf($$$))', 'a.go', 'package a\nvar e = errors.New(fmt.Sprintf("%d", 1))\n'],
    ['go', 'interface{}', 'a.go', 'package a\nvar x map[string]interface{}\n'],
    ['go', 'func init() { $$$ }', 'a.go', 'package a\nfunc init() { a(); b() }\n'],
    ['go', 'if $E != nil { panic($E) }', 'a.go', 'package a\nfunc f() { if err != nil { panic(err) } }\n'],
    ['rs', '$A.unwrap()', 'a.rs', 'fn f() {\n    g().unwrap();\n}\n'],
    ['rust', 'println!($$$)', 'a.rs', 'fn f() {\n    println!("{}", 1);\n}\n'],
    ['java', 'System.out.println($$$)', 'A.java', 'class A {\n  void f() { System.out.println(1); }\n}\n'],
    ['java', '$A.size() == 0', 'A.java', 'class A {\n  boolean f() { return a.size() == 0; }\n}\n'],
    ['java', 'new Vector<>()', 'A.java', 'class A {\n  Object a = new Vector<>();\n}\n'],
    ['ts', '$A as any', 'a.mts', '\nconst a = b as any;\n'],
    ['js', 'class $A extends Base { $$$ }', 'a.cjs', '\nclass A extends Base { f() {} }\n'],
    ['typescript', '<img src={$A} />', 'a.tsx', '\nconst a = <img src={b} />;\n'],
  ])('in %s finds %s', async (language, pattern, file, code) => {
    expect(await flagged({ language, rule: { pattern } }, {}, { [file]: code })).toEqual([`${file}:2`]);
  });

  it('holds in each dialect in which its rule is valid', async () => {
    const files = ['a.js', 'b.jsx', 'c.MJS', 'd.ts', 'e.tsx', 'f.py'];
    const after = Object.fromEntries(files.map((file) => [file, 'console.log(a)\n']));
    expect(await flagged(NO_LOG, {}, after)).toEqual(['a.js:1', 'b.jsx:1', 'c.MJS:1', 'd.ts:1', 'e.tsx:1']);

    const noEnum = { language: 'typescript', rule: { kind: 'enum_declaration' } };
    expect(await flagged(noEnum, {}, { 'a.js': 'a()\n', 'b.tsx': 'enum A {}\n' })).toEqual(['b.tsx:1']);
  });

  it('may have constraints and utils', async () => {
    const rule = {
      language: 'javascript',
      rule: { pattern: '$OBJECT.$METHOD($$$)', not: { matches: 'in-catch' } },
      constraints: { OBJECT: { regex: '^consoles?$' }, METHOD: { regex: '^(warn|error)$' } },
      utils: { 'in-catch': { inside: { kind: 'catch_clause', stopBy: 'end' } } },
    };
    const code = 'console.info(1);\nconsole.warn(1);\ntry {} catch { console.error(1); }\n';
    expect(await flagged(rule, {}, { 'a.js': code })).toEqual(['a.js:2']);
  });

  it('keeps to its paths, and to the files that are the team’s own', async () => {
    const files = [
      'src/a "ü".js',
      'src/b c.js',
      'src/log.js',
      'src/vendor/a.js',
      'src/a.min.js',
      'private/src/a.js',
      'a.js',
    ];
    const after = Object.fromEntries(files.map((file) => [file, 'console.log(1);\n']));
    expect(await flagged(NO_LOG, {}, after, { paths: ['src', '!log.js'] })).toEqual(['src/a "ü".js:1', 'src/b c.js:1']);
    expect(await flagged(NO_LOG, {}, after, { paths: ['!src'] })).toEqual(['a.js:1']);
  });

  it('is not misled by lines that look like a patch, or by attributes that hide a diff', async () => {
    const before = { '.gitattributes': '*.js -diff\n', 'a.js': '-- a;\n' };
    expect(await flagged(NO_LOG, before, { 'a.js': '++ a;\r\nconsole.log(1);\r\n' })).toEqual(['a.js:2']);
  });

  it('is waived by a person’s ast-grep-ignore comment, and not by the Coder’s', async () => {
    const code = [
      '// ast-grep-ignore',
      'console.log(1);',
      'console.log(2); // ast-grep-ignore: other, burnish-one',
      'console.log(3); // ast-grep-ignore: other',
    ].join('\n');
    expect(await flagged(NO_LOG, {}, { 'a.js': code })).toEqual(['a.js:4']);
    expect(await flagged(NO_LOG, {}, { 'a.js': code }, { byCoder: true })).toEqual(['a.js:2', 'a.js:3', 'a.js:4']);
  });

  it('passes over a file that says it is generated, unless only the Coder says so', async () => {
    const generated = '// Code generated by make. DO NOT EDIT.\n';
    const [before, code] = [{ 'old.js': generated }, `${generated}console.log(1);\n`];
    expect(await flagged(NO_LOG, before, { 'old.js': code, 'new.js': code })).toEqual([]);
    expect(await flagged(NO_LOG, before, { 'old.js': code, 'new.js': code }, { byCoder: true })).toEqual(['new.js:2']);
  });

  it('passes over a file by its name only if people, and not the Coder, put it or its folder there', async () => {
    const before = { 'old.gen.js': '', 'vendor/a.js': '', '.gitattributes': '*.api.js linguist-generated\n' };
    const theirs = ['old.gen.js', 'vendor/new/b.js', 'a.api.js', 'private/a.js'];
    const dodges = ['pay.gen.js', 'pay.min.js', 'src/dist/pay.js', 'src/vendor/pay.js'];
    const after = Object.fromEntries([...theirs, ...dodges].map((file) => [file, 'console.log(1);\n']));
    expect(await flagged(NO_LOG, before, after)).toEqual([]);
    expect(await flagged(NO_LOG, before, after, { byCoder: true })).toEqual(dodges.map((file) => `${file}:1`));
  });

  it('runs beside many others, in several languages', async () => {
    const lessons = ['python', 'javascript'].flatMap((language) =>
      Array.from({ length: 50 }, (_, n) =>
        lessonOf({ language, rule: { pattern: `call${n}($$$)` } }, `${language}${n}`),
      ),
    );
    const { scene, range } = changeOf({}, { 'a.py': 'call7()\ncall70()\n', 'b.ts': 'call41(call4());\n' });
    const { violations } = await runGuards(scene, lessons, range);
    expect(violations.map(({ lessonId }) => lessonId)).toEqual(['python7', 'javascript4', 'javascript41']);
  });

  it('checks nothing while it is only advice', async () => {
    const { scene, range } = changeOf({}, { 'a.js': 'console.log(1);\n' });
    const { guard, ...lesson } = lessonOf(NO_LOG);
    expect(await runGuards(scene, [{ ...lesson, guard: { ...guard, enforced: false } }], range)).toEqual({
      violations: [],
      skippedGuards: [],
    });
  });

  it('is skipped on a file where it crashes ast-grep, and still runs on the others, until it has crashed twice', async () => {
    const endless = {
      language: 'javascript',
      rule: { any: [{ pattern: 'bad()' }, { kind: 'number', matches: 'x' }] },
      utils: { x: { inside: { has: { matches: 'x' } } } },
    };
    const [crashing, broken] = ['console.log(1);\n', 'bad();\n'];
    const { scene, range } = changeOf({}, { 'a.js': crashing, 'b.js': broken, 'c.js': crashing, 'd.js': crashing });
    const found = await runGuards(scene, [lessonOf(endless, 'endless'), lessonOf(NO_LOG)], range);

    const broke = found.violations.map(({ lessonId, file }) => `${lessonId} ${file}`);
    expect(broke).toEqual(['one a.js', 'endless b.js', 'one c.js', 'one d.js']);
    expect(found.skippedGuards).toMatchObject([
      { lessonId: 'endless', file: 'a.js', reason: expect.stringContaining('crashed ast-grep') },
      { lessonId: 'endless', file: 'c.js', reason: expect.stringContaining('crashed ast-grep') },
      { lessonId: 'endless', file: 'd.js', reason: expect.stringContaining('2 other files') },
    ]);
  });

  it('is broken by more new matches than it can list', async () => {
    const table = `const table = [\n${`${'"a", '.repeat(100)}\n`.repeat(210)}];\n`;
    const noStrings = { language: 'javascript', rule: { kind: 'string' } };
    const places = await flagged(noStrings, {}, { 'a.js': table, 'z.js': 'f("z");\n' });
    expect([places[0], places.at(-1)]).toEqual(['a.js:2', 'z.js:1']);
  });
});

describe('code is not new when it is', () => {
  const call = "function f(user) {\n  console.log('hello', user);\n}\n";
  const arrow = 'const f = () => {\n  one();\n  two();\n  three();\n};\n';

  it.each<[string, GuardRule, Files, Files]>([
    ['left alone', NO_LOG, { 'a.js': call }, { 'a.js': call + FILLER }],
    ['in a renamed file', NO_LOG, { 'a.js': call + FILLER }, { 'a.js': null, 'b.ts': `${call + FILLER}g();\n` }],
    ['moved in its file', NO_LOG, { 'a.js': call + FILLER }, { 'a.js': FILLER + call }],
    ['moved to another file', NO_LOG, { 'a.js': call + FILLER }, { 'a.js': FILLER, 'b.js': call }],
    ['indented', NO_LOG, { 'a.js': call }, { 'a.js': call.replace('  ', '\t') }],
    ['wrapped', NO_LOG, { 'a.js': call }, { 'a.js': call.replace("'hello', user", '\n    "hello",\n    user,\n  ') }],
    ['using a renamed variable', NO_LOG, { 'a.js': call }, { 'a.js': call.replaceAll('user', 'person') }],
    ['beside an edit in its line', NO_LOG, { 'a.js': 'f(console.log(1), 2);' }, { 'a.js': 'f(console.log(1), 3);' }],
    [
      'moved and wrapped with the rest of its line',
      NO_LOG,
      { 'a.js': `${FILLER}f(a, console.log(1), b);\n` },
      { 'a.js': FILLER, 'b.js': 'f(\n  a,\n  console.log(1),\n  b,\n);\n' },
    ],
    [
      'moved and exported',
      NO_ARROW,
      { 'a.js': `${FILLER}const f = () => 1;\n` },
      { 'a.js': FILLER, 'b.js': 'export const f = () => 1;\n' },
    ],
    ['edited in one of its lines', NO_ARROW, { 'a.js': arrow }, { 'a.js': arrow.replace('two', 'four') }],
    ['edited in its first line', NO_ARROW, { 'a.js': arrow }, { 'a.js': arrow.replace('()', '(a)') }],
    ['moved and edited', NO_ARROW, { 'a.js': arrow + FILLER }, { 'a.js': FILLER, 'b.js': arrow.replace('two', 'six') }],
  ])('%s', async (_, rule, before, after) => {
    expect(await flagged(rule, before, after)).toEqual([]);
  });

  it('far from the edits in a large file, where a rule still sees all around a new line', async () => {
    const method = (n: number, more = '') => `  m${n}() {\n    console.log(${n});\n${more}  }\n`;
    const file = (more: string) => ({
      'a.js': `class Quiet {\n${Array.from({ length: 500 }, (_, n) => method(n, n === 300 ? more : '')).join('')}}\n`,
    });
    const inQuiet = { ...NO_LOG, rule: { ...NO_LOG.rule, inside: { pattern: 'class Quiet { $$$ }', stopBy: 'end' } } };
    const exits = { ...NO_LOG, rule: { kind: 'class_declaration', has: { pattern: 'exit()', stopBy: 'end' } } };
    expect(await flagged(inQuiet, file(''), file('    console.log(300);\n'))).toEqual(['a.js:904']);
    expect(await flagged(exits, file(''), file('    exit();\n'))).toEqual(['a.js:904']);
    expect(await flagged(exits, file('    exit();\n'), file('    exit();\n    exit();\n'))).toEqual([]);
  });

  it('but a copy is, and so is a call that says something else', async () => {
    const copied = { 'a.js': call.replace('  ', '    '), '0.js': call };
    expect(await flagged(NO_LOG, { 'a.js': call }, copied)).toEqual(['0.js:2']);
    expect(await flagged(NO_LOG, { 'a.js': call }, { 'a.js': call + call })).toEqual(['a.js:5']);
    expect(await flagged(NO_LOG, { 'a.js': call }, { 'a.js': call.replace('hello', 'bye') })).toEqual(['a.js:2']);
  });

  it('but a new slip is, though the change mends an old one with the same code', async () => {
    const noNow = { language: 'javascript', rule: { pattern: 'Date.now()' } };
    const [old, mended] = ['const started = Date.now();\n', 'const started = clock.now();\n'];
    const slip = 'const isExpired = token.until < Date.now();\n';
    expect(await flagged(noNow, { 'a.js': old }, { 'a.js': mended, 'c.js': slip })).toEqual(['c.js:1']);
    expect(await flagged(noNow, { 'a.js': old + FILLER }, { 'a.js': mended + FILLER + slip })).toEqual(['a.js:14']);
    expect(await flagged(noNow, { 'a.js': old }, { 'a.js': mended + slip })).toEqual(['a.js:2']);
  });

  it('but a new slip is, though it opens with the same line as one that the change mends', async () => {
    const log = (what: string) => `console.log(\n  ${what}\n);\n`;
    const after = { 'a.js': `logger.info('old');\n${FILLER}${log('token')}` };
    expect(await flagged(NO_LOG, { 'a.js': log("'old'") + FILLER }, after)).toEqual(['a.js:14']);
    expect(await flagged(NO_LOG, { 'a.js': log('a') }, { 'a.js': log('b') })).toEqual([]);
  });

  it('but old code that an added line brings under the rule is, at that line', async () => {
    const rule = {
      language: 'javascript',
      rule: { kind: 'arrow_function', has: { pattern: 'exit()', stopBy: 'end' } },
    };
    expect(await flagged(rule, { 'a.js': arrow }, { 'a.js': arrow.replace('two', 'exit') })).toEqual(['a.js:3']);
  });
});
