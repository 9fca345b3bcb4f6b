// What the Memory agent reads: of a run, of a person's correction, and of past reviews.
import type { Scrub } from '../config/secrets/scrub.ts';
import type { Proof } from '../memory/guards/admission.ts';
import type { Attempt } from '../shapes/attempt.ts';
import type { Remark, Signal } from '../shapes/learning/signal.ts';
import { type Range, visibleDiff } from '../workspace/git/diff.ts';
import { clip } from '../workspace/shell/clip.ts';
import { describeFaults } from './feedback.ts';
import type { Account, Sitting } from './memory.ts';
import { bullets, fenced, joinParagraphs, section } from './prompt.ts';

type Code = Pick<Sitting, 'git' | 'isHidden'> & { scrub: Scrub };

/** A tool that has failed again and again. */
export interface ToolTrouble {
  tool: string;
  times: number;
  /** Its last few failures that differ. */
  examples: { arguments: string; result: string }[];
}

export interface RunStory {
  /** Left out when it is an issue's text, which anyone may have written. What came of that may then make no guard. */
  request?: string;
  base: string;
  attempts: Attempt[];
  troubles: ToolTrouble[];
}

export function accountOfRun(code: Code, { request, base, attempts, troubles }: RunStory): Account {
  const last = attempts.at(-1);
  const rejected = attempts.findLast(({ accepted, parent }) => !accepted && parent === last?.parent);
  const proof =
    request !== undefined && last?.accepted && rejected
      ? { before: { from: base, to: rejected.commit }, after: last.commit }
      : undefined;
  const describe = ({ examples }: ToolTrouble) =>
    bullets(examples.map((example) => `Called with ${example.arguments}\n${fenced(example.result)}`));
  return {
    kind: 'run',
    proof,
    write: async (room) =>
      joinParagraphs(
        section('Request', request),
        ...troubles.map((trouble) => section(`${trouble.tool} failed ${trouble.times} times`, describe(trouble))),
        ...attempts.map((attempt) =>
          section(
            `Attempt ${attempt.number}: ${attempt.accepted ? 'accepted' : 'rejected'}`,
            attempt.summary,
            clip(describeFaults(attempt).replace(/^## /gm, '### '), 4000),
          ),
        ),
        last && section('Diff of the last attempt', await showDiff(code, { from: base, to: last.commit }, { room })),
        proof &&
          section(
            `From attempt ${rejected?.number} to the accepted one`,
            await showDiff(code, { from: proof.before.to, to: proof.after }, { room }),
          ),
      ),
  };
}

export interface Correction extends Pick<Signal, 'kind' | 'remarks'> {
  request?: string;
  /** What the agent had asked, if the words answer it. */
  question?: string;
  /** The code that was corrected, and the corrected code. A run may have written none yet. */
  proof?: Proof;
  /** Then, what it wrote afterwards. */
  written?: Range;
  /** The agent's own change, where others' have come between it and the correction. */
  change?: Range;
  /** The files to show first. */
  focus?: string[];
}

const HEADINGS: Record<Signal['kind'], string> = {
  message: 'The person wrote to the agent',
  'review-comment': 'The person reviewed the change',
  rejection: 'The person rejected the change',
  revert: 'The person reverted the change, with this message',
  edit: 'The person edited the change, with this commit message',
};

export function accountOfCorrection(code: Code, correction: Correction): Account {
  const { kind, remarks, request, question, proof, change = proof?.before, focus } = correction;
  const later = proof?.after ? { from: proof.before.to, to: proof.after } : correction.written;
  return {
    kind: 'correction',
    comments: remarks.length,
    proof,
    write: async (room) =>
      joinParagraphs(
        section('Request', request && fenced(clip(request, 2000))),
        section("The agent's change", change && (await showDiff(code, change, { room, focus }))),
        section('The agent asked', question && fenced(clip(question, 2000))),
        section(HEADINGS[kind], showRemarks(remarks, room)),
        section(
          kind === 'edit' ? "The person's edit" : 'What the agent then changed',
          later && (await showDiff(code, later, { room, focus })),
        ),
      ),
  };
}

export function accountOfReviews(remarks: Remark[]): Account {
  return {
    kind: 'reviews',
    comments: remarks.length,
    write: (room) => section('Comments', showRemarks(remarks, 3 * room)),
  };
}

function showRemarks(remarks: Remark[], room: number): string {
  const each = Math.floor(room / remarks.length);
  const shown = remarks.map(({ words, place, excerpt }, i) => {
    const where = place && `On ${place.file}${place.endLine ? `:${place.endLine}` : ''}`;
    const said = clip(words, each);
    const left = each - said.length;
    return joinParagraphs(
      remarks.length > 1 && `### Comment ${i + 1}`,
      where,
      excerpt && left > 0 && fenced(excerpt.slice(-left)),
      fenced(said),
    );
  });
  return joinParagraphs(...shown);
}

/** A long diff is cut in the middle, so the files in `focus` go first. */
async function showDiff(
  { git, isHidden, scrub }: Code,
  range: Range,
  { room, focus = [] }: { room: number; focus?: string[] },
) {
  const files = scrub(await visibleDiff(git, range, isHidden)).split(/^(?=diff --git )/m);
  const isFocused = (diff: string) => focus.some((file) => diff.slice(0, diff.indexOf('\n')).includes(`/${file}`));
  const diff = [...files.filter(isFocused), ...files.filter((one) => !isFocused(one))].map((one) => one.trimEnd());
  return diff.some(Boolean) && fenced(clip(diff.join('\n'), room));
}
