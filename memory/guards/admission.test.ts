import { describe, expect, it } from 'vitest';
import type { GuardRule } from '../../shapes/learning/guard.ts';
import { repository } from '../../test/support/repository.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { guardByPerson, tryGuard } from './admission.ts';

const SECRET = 'correct-horse-battery-staple-0123456789';
const OLD = 'def old():\n    print("old")\n\n\n';
const python = (rule: GuardRule['rule']): GuardRule => ({ language: 'python', rule });
const NO_PRINT = python({ pattern: 'print($$$)' });

function start() {
  const repo = repository({ 'a.py': OLD });
  const scrub = (text: string) => text.replaceAll(SECRET, '[redacted]').replace(/BEGIN.*END/s, '[redacted]');
  return { repo, scene: { git: gitIn(repo.root), isHidden: (file: string) => file === 'hidden.py', scrub } };
}

/** The slip is written below some old code that prints, and is then corrected. */
function correct(slip: string, correction?: string, others = {}) {
  const { repo, scene } = start();
  const from = repo.git('rev-parse', 'HEAD');
  const to = repo.commit({ 'a.py': OLD + slip });
  const after = correction === undefined ? undefined : repo.commit({ 'a.py': OLD + correction, ...others });
  return (guard: GuardRule, { paths = [] as string[], files = undefined as string[] | undefined } = {}) =>
    tryGuard(scene, { guard, paths }, { before: { from, to }, after, files });
}

const refusal = (reason: RegExp) => ({ admitted: false, reason: expect.stringMatching(reason) });
const ENFORCED = { admitted: true, guard: { enforced: true, why: null } };

describe('a guard', () => {
  it('is admitted when it fires on the slip and not on the correction, whatever old code does', async () => {
    const admission = await correct('print("new")\n', 'log("new")\n')({ ...NO_PRINT, language: 'py' });
    expect(admission).toEqual({
      admitted: true,
      guard: {
        ...NO_PRINT,
        enforced: true,
        why: null,
        since: expect.any(String),
        seen: expect.any(String),
        replay: { commits: 0, flaggedCommits: 0, flagged: [] },
      },
    });
  });

  it('is admitted when the same code as the slip stands above and below it', async () => {
    const { repo, scene } = start();
    const around = (code: string) => ({ 'b.py': `print(1)\na()\n${code}b()\nprint(1)\n` });
    const [from, to, after] = ['', 'print(1)\n', 'log(1)\n'].map((code) => repo.commit(around(code)));
    expect(await tryGuard(scene, { guard: NO_PRINT, paths: [] }, { before: { from, to }, after })).toMatchObject(
      ENFORCED,
    );
  });

  it('is admitted when the person overlooked a slip, or mended one by adding a line', async () => {
    expect(await correct('print(1)\na()\nprint(2)\n', 'log(1)\na()\nprint(2)\n')(NO_PRINT)).toMatchObject(ENFORCED);

    const attempt = correct('get(\n    url,\n)\n', 'get(\n    url,\n    timeout=5,\n)\n');
    const timeout = { has: { kind: 'keyword_argument', regex: '^timeout', stopBy: 'end' } };
    expect(await attempt(python({ pattern: 'get($$$)', not: timeout }))).toMatchObject(ENFORCED);
    expect(await attempt(python({ pattern: 'get($$$)' }))).toEqual(refusal(/still fires.*\na\.py:7: timeout=5,/));
  });

  it('is refused, with the syntax of the corrected lines, when it fires on none of them', async () => {
    const attempt = correct('keep(1)\nfail(f"no {a}")\n', 'keep(1)\nfail(_("no"))\n');
    const outline =
      /fires on none[\s\S]*a\.py:6: fail\(f"no \{a\}"\)\n[\s\S]*function: identifier "fail"[\s\S]* interpolation/;
    expect(await attempt(NO_PRINT)).toEqual(refusal(outline));
    expect(await attempt(python({ pattern: 'keep($A)' }))).toEqual(refusal(outline));
    expect(await attempt(python({ kind: 'interpolation' }), { paths: ['src'] })).toEqual(
      refusal(/paths leave out a\.py/),
    );
    expect(await attempt({ language: 'go', rule: { kind: 'block' } })).toEqual(refusal(/new code in a go file/));
  });

  it('is refused when the correction only wraps what it fires on, or breaks it in another file', async () => {
    expect(await correct('print(1)\n', 'quietly(print(1))\n')(NO_PRINT)).toEqual(
      refusal(/still fires.*\na\.py:5: quietly/),
    );

    const attempt = correct('print(1)\n', 'log(1)\n', { 'log.py': 'def log(a):\n    print(a)\n' });
    expect(await attempt(NO_PRINT)).toEqual(refusal(/still fires.*\nlog\.py:2: print\(a\)/));
    expect(await attempt(NO_PRINT, { paths: ['!log.py'] })).toMatchObject(ENFORCED);
    expect(await attempt(NO_PRINT, { files: ['a.py'] })).toMatchObject(ENFORCED);
  });

  it('with no corrected code must fire on the change, and is only advice if people write the same', async () => {
    expect(await correct('print(1)\n')(NO_PRINT)).toMatchObject(ENFORCED);
    expect(await correct('log(1)\n')(NO_PRINT)).toEqual(refusal(/fires on none[\s\S]*a\.py:5: log\(1\)/));

    const { repo, scene } = start();
    const from = repo.commit({ 'b.py': 'print("by a person")\n' });
    const before = { from, to: repo.commit({ 'c.py': 'print(1)\n' }) };
    expect(await tryGuard(scene, { guard: NO_PRINT, paths: [] }, { before })).toMatchObject({
      admitted: true,
      guard: { enforced: false, why: expect.stringContaining('flagged 1 of the last 1 commit') },
    });
  });

  it('from a revert is not blamed for the reverted change, even if that was squashed', async () => {
    const { repo, scene } = start();
    const from = repo.commit({ 'b.py': 'a()\n' });
    const to = repo.commit({ 'c.py': 'print(1)\n' });
    repo.git('commit', '--amend', '--message', 'Squashed');
    const tip = repo.commit({ 'c.py': null });
    expect(await tryGuard(scene, { guard: NO_PRINT, paths: [] }, { before: { from, to }, tip })).toMatchObject({
      guard: { enforced: true, seen: tip, replay: { commits: 1, flaggedCommits: 0 } },
    });
  });

  it('with no corrected code and little history is only advice if the existing code is full of matches', async () => {
    const repo = repository({ 'a.py': 'a()\nb(c())\n', 'vendor/b.py': 'print(1)\n'.repeat(3) });
    const scene = { git: gitIn(repo.root), isHidden: () => false, scrub: String };
    const before = { from: repo.git('rev-parse', 'HEAD'), to: repo.commit({ 'c.py': 'print(1)\n' }) };
    const attempt = (guard: GuardRule) => tryGuard(scene, { guard, paths: [] }, { before });
    expect(await attempt(NO_PRINT)).toMatchObject(ENFORCED);
    expect(await attempt(python({ pattern: '$F($$$)' }))).toMatchObject({
      guard: { enforced: false, why: expect.stringContaining('3 places in the existing code, in 1 of 1 file') },
    });
  });

  it('shows no secret in a refusal', async () => {
    const admission = await correct(`login("${SECRET}")\n`, 'login(token)\n')(NO_PRINT);
    expect(admission).toEqual(refusal(/fires on none/));
    expect(JSON.stringify(admission)).not.toContain(SECRET.slice(0, 13));
  });

  it('shows no line of a secret that only the whole file gives away', async () => {
    const key = (middle: string) => `key = """BEGIN\n${middle}\nEND"""\n`;
    const missed = await correct(key('first-part'), 'key = load()\n')(NO_PRINT);
    const stillFires = await correct(key('first-part'), key('other-part'))(python({ kind: 'string' }));
    expect([missed, stillFires]).toEqual([refusal(/fires on none/), refusal(/a\.py:6: \[redacted\]/)]);
    expect(JSON.stringify([missed, stillFires])).not.toContain('-part');
  });

  it.each<[GuardRule, RegExp]>([
    [{ language: 'cobol', rule: { pattern: 'a' } }, /cannot check "cobol".*python/],
    [python({ pattern: 'print((' }), /`print\(\(` does not parse as python/],
    [python({ any: [{ pattern: 'a()' }, { pattern: 'except:' }] }), /`except:` does not parse.*context/],
    [{ language: 'js', rule: { pattern: 'console.log($$$' } }, /does not parse as javascript/],
    [{ language: 'go', rule: { pattern: 'fmt.Println(' } }, /does not parse as go/],
    [{ language: 'java', rule: { pattern: 'a.b(' } }, /does not parse as java/],
    [python({ pattern: '' }), /No AST root/],
    [python({ pattern: 7 }), /ast-grep refuses/],
    [python({ patern: 'a' }), /unknown field `patern`/],
    [python({ kind: 'call_expression' }), /Kind `call_expression` is invalid/],
    [python({ kind: 'call', regex: '(?=a)' }), /look-around/],
    [python({}), /one positive matcher/],
    [python({ regex: 'print' }), /Give it a "kind"/],
    [python({ pattern: '$A' }), /Give it a "kind"/],
    [python({ pattern: 'a($A)', constraints: {} }), /beside "rule"/],
    [python({ pattern: `a("${'a'.repeat(4000)}")` }), /over 4000 characters/],
    [python({ pattern: `a("${SECRET}")` }), /holds a secret/],
  ])('that is not valid is refused: %#', async (guard, message) => {
    await expect(guardByPerson(start().scene, { guard, paths: [] }, 'HEAD')).rejects.toThrow(message);
  });

  it('that would run for hours is stopped and refused', async () => {
    const attempt = correct(`print(${'f('.repeat(60)}1${')'.repeat(60)})\n`, 'log(1)\n');
    let endless: GuardRule['rule'] = { kind: 'lambda' };
    for (let i = 0; i < 12; i++) endless = { has: { ...endless, stopBy: 'end' } };
    expect(await attempt(python({ kind: 'call', ...endless }))).toEqual(refusal(/took over 10 seconds/));
  });
});

describe('a replay', () => {
  it('lists the new lines that each commit up to the tip would have had flagged, without secrets or hidden files', async () => {
    const { repo, scene } = start();
    const slip = repo.commit({ 'b.py': `a()\nprint("${SECRET}")\n`, 'hidden.py': 'print(2)\n' });
    repo.commit({ 'README.md': 'Words\n' });
    const tip = repo.commit({ 'a.py': null, 'c.py': `b()\n${OLD}` });
    repo.commit({ 'later.py': 'print(3)\n' });

    const { replay } = await guardByPerson(scene, { guard: NO_PRINT, paths: [] }, tip);
    expect(replay).toEqual({
      commits: 3,
      flaggedCommits: 1,
      flagged: [{ commit: slip, file: 'b.py', line: 2, code: 'print("[redacted]")' }],
    });
  });

  it('reads 200 commits, and keeps 50 lines', async () => {
    const { repo, scene } = start();
    const commits = Array.from({ length: 205 }, (_, i) => {
      const [code, parent] = [`print(${i})\n`, i === 0 ? 'from refs/heads/main\n' : ''];
      return `commit refs/heads/long\ncommitter A <a@example.invalid> ${i} +0000\ndata 0\n${parent}M 644 inline f${i}.py\ndata ${code.length}\n${code}\n`;
    });
    await scene.git.text(['fast-import', '--quiet'], { input: commits.join('') });

    const { replay } = await guardByPerson(scene, { guard: NO_PRINT, paths: [] }, repo.git('rev-parse', 'long'));
    expect(replay).toMatchObject({
      commits: 200,
      flaggedCommits: 200,
      flagged: { length: 50, 0: { file: 'f204.py' } },
    });
  });
});
