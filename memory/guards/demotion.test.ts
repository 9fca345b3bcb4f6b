import { describe, expect, it } from 'vitest';
import { repository } from '../../test/support/repository.ts';
import { gitIn } from '../../workspace/git/git.ts';
import { guardByPerson } from './admission.ts';
import { findDemotions } from './demotion.ts';

const NO_LOG = { language: 'javascript', rule: { pattern: 'console.log($$$)' } };

async function guarded(history: Record<string, string>[] = []) {
  const repo = repository({ 'old.js': 'console.log(0);\n' });
  for (const files of history) repo.commit(files);
  const scene = { git: gitIn(repo.root), isHidden: () => false, scrub: String };
  const guard = await guardByPerson(scene, { guard: NO_LOG, paths: [] }, 'HEAD');
  const lesson = { id: 'logs', text: 'Do not.', paths: [], guard, createdAt: new Date().toISOString() };
  async function why(attempts = []) {
    const [demotion] = await findDemotions(scene, [lesson], { attempts, tip: repo.git('rev-parse', 'HEAD') });
    return demotion?.guard.why;
  }
  return { repo, scene, guard, why };
}

const slip = (n: number) => ({ [`${n}.js`]: `console.log(${n});\n` });

describe('a guard goes back to advice', () => {
  const violation = { lessonId: 'logs', file: 'a.js', line: 1, text: 'Do not.' };
  const at = '2999-01-01T00:00:00.000Z';
  const upheld = (runId: string) => ({ runId, at, violations: [violation], review: null });
  const dismissed = (runId: string) => ({
    runId,
    at,
    violations: [],
    review: { dismissedViolations: [{ violation, reason: 'Fine.' }] },
  });

  it('once the Reviewer has dismissed it in three runs, and in half of those in which it fired', async () => {
    const { why } = await guarded();
    const thrice = [...'abc'].map(dismissed);
    expect(await why([...'aab'].map(dismissed))).toBeUndefined();
    expect(await why([...thrice, ...[...'def'].map(upheld)])).toBe(
      'The Reviewer dismissed it in 3 of the 6 runs in which it fired.',
    );
    expect(await why([...thrice, ...[...'defg'].map(upheld)])).toBeUndefined();
    expect(await why(thrice.map((attempt) => ({ ...attempt, at: '2020-01-01T00:00:00.000Z' })))).toBeUndefined();
  });

  it('once three commits since it was enforced have added lines that it flags and that are still there', async () => {
    const { repo, why } = await guarded([slip(1), slip(2), slip(3)]);
    repo.commit({ ...slip(4), ...slip(5), ...slip(6) });
    repo.commit(slip(7));
    repo.commit({ '7.js': 'log(7);\n' });
    repo.commit(slip(8));
    expect(await why()).toBeUndefined();

    repo.git('switch', '--create', 'feature');
    repo.commit(slip(9));
    repo.commit(slip(10));
    repo.git('switch', 'main');
    repo.git('merge', '--no-ff', '--message=Merge', 'feature');
    expect(await why()).toBe('People have kept lines that it flags from 3 of the last 5 commits, such as 10.js:1.');
  });

  it('only if those are over 2% of the commits', async () => {
    const { repo, scene, why } = await guarded();
    const empty = `commit refs/heads/main\ncommitter A <a@example.invalid> now\ndata 0\n`;
    const input = `${empty}from ${repo.git('rev-parse', 'HEAD')}\n\n${`${empty}\n`.repeat(146)}`;
    await scene.git.text(['fast-import', '--quiet', '--date-format=now'], { input });
    for (const n of [1, 2, 3]) repo.commit(slip(n));
    expect(await why()).toBeUndefined();

    repo.commit(slip(4));
    expect(await why()).toContain('4 of the last 151 commits');
  });

  it('even if the commit at which it was enforced is gone', async () => {
    const { repo, guard, why } = await guarded();
    guard.seen = '1'.repeat(40);
    for (const n of [1, 2, 3]) repo.commit(slip(n));
    expect(await why()).toContain('3 of the last 3 commits');
  });
});
