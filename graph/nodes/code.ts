import { exhausted } from '../../agents/budget.ts';
import { type Coder, type News, openCoder } from '../../agents/coder.ts';
import { isSameFailure } from '../../agents/debug/same-failure.ts';
import { originalsToShow } from '../../agents/duplicates.ts';
import { inTurn } from '../../agents/first-touch.ts';
import { outsideAgentOf } from '../../agents/outside/agent.ts';
import { openOutsideCoder } from '../../agents/outside/coder.ts';
import { requireModel } from '../../config/models.ts';
import { plural } from '../../config/words.ts';
import type { Attempt } from '../../shapes/attempt.ts';
import { isMerge } from '../../shapes/footing.ts';
import { stopFor } from '../../shapes/run.ts';
import { changedFiles, readLines } from '../../workspace/git/trees.ts';
import { isAllowed } from '../../workspace/sandbox/allowlist.ts';
import { ciFailure, ciNews } from '../ci.ts';
import { companionNotice } from '../companions.ts';
import { newsOf } from '../footing.ts';
import { scopedLessons } from '../lessons.ts';
import type { Update } from '../pipeline.ts';
import { judgedOn, type Progress } from '../record.ts';
import type { Rollout } from '../rollout.ts';
import { scopedRules } from '../rules.ts';
import { submitAttempt, vettingOf } from '../work.ts';

/** Tells the Coder what stood against its last attempt, and lets it work until it makes the next. */
export async function code(rollout: Rollout): Promise<Update> {
  const { spec, record } = rollout;
  const { attempts: mostAttempts } = spec.limits;
  const coder = await coderOf(rollout);
  const progress = await record.progress();
  const last = progress.attempts.at(-1);

  // A rollout that resumes from the top delivers it, before it reads any message that has come since.
  if (last?.accepted && progress.judgedThisRound.includes(last.commit)) return {};
  if (last?.reward && !last.accepted) {
    if (!coder.knowsOf(last)) {
      // One that resumes from the top may have missed the end of `review`.
      await record.noteAttempt(last.number);
      await reject(rollout, coder, last, progress);
    }
    if (progress.attemptsUsed >= mostAttempts) {
      return { stop: exhausted('attempts', plural(mostAttempts, 'attempt')) };
    }
  }

  const end = await coder.work();
  if (end.kind === 'stopped') return { stop: end.stop };
  return afterFinish(await record.progress());
}

/** A Coder that finishes with nothing to judge has said why nothing needs to change. */
function afterFinish({ attempts, work, footing, delivered }: Progress): Update {
  const last = attempts.at(-1);
  // An answer clears the work, and so withdraws an attempt that an earlier round left unjudged.
  const isToJudge = last && !last.reward && (work || isMerge(footing));
  if (isToJudge || last?.accepted) return {};
  return { stop: stopFor(delivered ? 'accepted' : 'no-change') };
}

async function reject(rollout: Rollout, coder: Coder, attempt: Attempt, progress: Progress): Promise<void> {
  const { repository, settings, session, log } = rollout;
  const { models } = session;
  const rejected = judgedOn(attempt.parent, progress);
  const originals = originalsToShow(attempt.duplicates).map((place) =>
    readLines(repository.git, attempt.commit, place),
  );
  const isRepeat = rejected.slice(0, -1).some((earlier) => isSameFailure(earlier, attempt));

  await coder.reject(attempt, { originals: await Promise.all(originals), isRepeat });
  if (models.escalate && rejected.length === settings.models.escalate?.afterAttempts) {
    await log.event({ type: 'escalated', model: models.escalate.endpoint.name });
  }
}

export async function coderOf(rollout: Rollout): Promise<Coder> {
  const agent = outsideAgentOf(rollout);
  if (!agent) return ownCoder(rollout);
  return openOutsideCoder(rollout.session, {
    ...rollout,
    shell: rollout.runtime.shell,
    limits: rollout.spec.limits,
    agent,
    news: await newsFor(rollout, await rollout.record.progress()),
    request: rollout.spec.prompt,
    ...(await watchingTouches(rollout)),
    submit: (summary, finishing) => submitAttempt(rollout, summary, finishing),
    usualSummary: () => usualSummary(rollout),
  });
}

async function newsFor({ record, repository }: Rollout, { footing }: Progress): Promise<News[]> {
  return [await newsOf(repository.git, footing), await ciNews(record)].filter((news) => news !== undefined);
}

async function watchingTouches(rollout: Rollout) {
  const { record, repository, worktree } = rollout;
  return {
    onTouch: inTurn(await scopedRules(rollout), await scopedLessons(rollout)),
    async changed() {
      // Files that git cannot take are for `finish` to report, when the Coder can mend them.
      const tree = await worktree.snapshot().catch(() => undefined);
      const changes = tree ? await changedFiles(repository.git, (await record.progress()).tip, tree) : [];
      return changes.map(({ path }) => path);
    },
  };
}

/** What the user asked for: the request, or for a follow-up the last message. */
async function usualSummary({ spec, record }: Rollout): Promise<string> {
  const { delivered, footing } = await record.progress();
  if (footing?.merged) return `Merge ${footing.merged}, and resolve its conflicts`;
  if ((await ciFailure(record))?.round === spec.round) return 'Mend what failed in CI';
  const followUp = delivered ? (await record.messages()).at(-1)?.text : undefined;
  return (followUp ?? spec.prompt).split('\n')[0]?.trim() || 'Make the change';
}

async function ownCoder(rollout: Rollout): Promise<Coder> {
  const { spec, record, session, settings, runtime, checks, isHidden } = rollout;
  const { models } = session;
  const { setup: _, ...commands } = checks.commands;
  const lines = Object.values({ ...commands, ...(checks.quick && { quick: checks.quick }) });
  const allowlist = { lines, prefixes: settings.allowedCommands, isHidden };
  const progress = await record.progress();
  const rejected = judgedOn(progress.tip, progress);
  const isEscalated = rejected.length >= (settings.models.escalate?.afterAttempts ?? Number.POSITIVE_INFINITY);
  const touches = await watchingTouches(rollout);
  return openCoder(session, {
    ...rollout,
    ...touches,
    lastNotice: () => companionNotice(rollout, touches.changed),
    shell: runtime.shell,
    model: (isEscalated && models.escalate) || requireModel(models.coder),
    needsApproval: (command) => runtime.isolation.kind === 'ask' && !isAllowed(command, allowlist),
    frozen: spec.acceptance.map((file) => file.path),
    vetting: vettingOf(rollout),
    news: await newsFor(rollout, progress),
    submit: (summary, finishing) => submitAttempt(rollout, summary, finishing),
  });
}
