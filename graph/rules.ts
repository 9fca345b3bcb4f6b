// Which of the team's rules reach the Coder and the Reviewer, and when.
import { saveOutput } from '../agents/context/tool-result.ts';
import { type FirstTouch, onFirstTouch } from '../agents/first-touch.ts';
import { describeRules, type ShownRule } from '../agents/rules.ts';
import type { Reader } from '../memory/rules/kinds.ts';
import { isStanding, type Rule } from '../memory/rules/rules.ts';
import { charactersIn } from '../models/model.ts';
import type { Range } from '../workspace/git/diff.ts';
import { changedFiles } from '../workspace/git/trees.ts';
import type { Rollout } from './rollout.ts';

/** For all the scoped rules of one conversation. */
const SCOPED_CHARACTERS = 40_000;
const WINDOW_SHARE = 0.1;

function rulesOf({ memory, spec }: Rollout, reader: Reader): Promise<Rule[]> {
  return memory.rules(spec.base, { reader, request: spec.prompt });
}

export async function scopedRules(rollout: Rollout): Promise<FirstTouch> {
  const { session } = rollout;
  const { coder } = session.models;
  return onFirstTouch(session, {
    notes: (await rulesOf(rollout, 'coder')).filter((rule) => !isStanding(rule)),
    room: Math.min(SCOPED_CHARACTERS, coder ? charactersIn(coder, WINDOW_SHARE) : SCOPED_CHARACTERS),
    compose: async (due, room) => ({
      text: describeRules(due, room).text,
      event: { type: 'rules', paths: due.map(({ path }) => path) },
    }),
  });
}

/** Those that bear on a change. For a file that the Coder has edited, the Reviewer is sent to a copy of the base's. */
export async function reviewRules(rollout: Rollout, { from, to }: Range): Promise<ShownRule[]> {
  const { spec, repository, worktree } = rollout;
  const changedSince = async (commit: string) =>
    (await changedFiles(repository.git, commit, to)).map(({ path }) => path);
  const [files, edited] = [await changedSince(from), new Set(await changedSince(spec.base))];

  const shown: ShownRule[] = [];
  for (const rule of await rulesOf(rollout, 'reviewer')) {
    if (!isStanding(rule) && !files.some(rule.isAbout)) continue;
    shown.push(edited.has(rule.path) ? { ...rule, copy: await saveOutput(worktree, rule.text) } : rule);
  }
  return shown;
}
