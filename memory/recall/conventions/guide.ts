// Most of a guide for contributors is about forks, issues and conduct. Only what bears on writing a change is kept.
import type { Scrub } from '../../../config/secrets/scrub.ts';
import type { Convention } from '../../../shapes/brief.ts';
import type { Git } from '../../../workspace/git/git.ts';
import { readTexts } from '../../../workspace/git/trees.ts';
import { oneLine } from '../../../workspace/shell/clip.ts';
import type { Cut } from '../../documents/entries.ts';
import { scoreByWords } from '../shared-words.ts';

const GUIDE = /^(\.git(hub|lab)\/|docs?\/([^/]+\/){0,2})?contributing(\.(md|mdx|markdown|rst|txt|adoc))?$/i;
const MOST_GUIDES = 2;
const MOST_READ = 200_000;
const MOST_PARTS = 7;
const LONGEST = 320;
/** A guide of no more than this says little that is not meant, however it is worded. */
const SHORT_GUIDE = 1200;
const LEAST_MERIT = 3;

const anyOf = (patterns: string) =>
  new RegExp(
    `\\b(${patterns
      .trim()
      .split(/\s*,\s*/)
      .join('|')})`,
    'i',
  );

const OTHER_SECTION = anyOf(`
  issues?\\b, (?<!error )report, feature request, feedback, conduct, releas, maint[ae]n, maintain, review(?!.*checklist), triag, licen[cs], certificate,
  CLA\\b, set ?up, install, prerequisite, getting started, clon, environment, debugging, backport, join, collaborat,
  governance, organi[sz]ation, security polic, sponsor, translat, communit, (getting|for|need) help, finding, resources, discuss,
  building, AI\\b, LLM`);
const STYLE_SECTION = anyOf('style, convention, standard, formatting, naming, commit message, change ?log, writing');
const ORDER = anyOf(`
  must, should, never, always, avoid, do not, don['’]t, prefer, make sure, ensure\\b, please, needs? (to|an?)\\b, requires?\\b`);
const FIRM_ORDER = anyOf("must, should, never, always, avoid, do not, don['’]t");
const IMPERATIVE = /(^|[,:;] )(use|add|keep|write|wrap|follow|update|include|document|put|name|raise|throw)\b/i;
const CRAFT = anyOf(`
  tests?\\b, change ?log, changes\\.\\w, news\\b, docstring, document, comments?\\b, type (hint|annotation), dep(endenc|s\\b),
  commit message, imports?\\b, exception, error, message, API\\b, backward, deprecat, characters, style, reformat, nam(es|ing)\\b`);
/** These mostly lead elsewhere, but may also stand in a rule of style. */
const POINTER = anyOf('fork, clone, https?:, (?<!can |will |to )see\\b, you can\\b');
/** What Burnish does itself. */
const NOT_FOR_THE_CODER = anyOf(`
  rebase, squash, git (checkout|commit|remote|add|push), virtual ?env, discord,
  please (read|review), if you don['’]t have, (run|running|pass|passes) (\\w+ )?(the )?(unit-)?tests, releases?\\b.*\\bGitHub`);
/** A sentence with these counts only for an order about the change that it may also hold. */
const PROCESS = anyOf(`
  install, discussion, maintainer, reviewer, welcome, thank, licen[cs]e, merge, this (is an?|guide|document)\\b,
  (open|submit|creat|rais)\\w* (an? |your |the )?(new )?(issue|pull request|PR\\b)`);

/** The parts of CONTRIBUTING.md that bear on writing a change, the most useful first. */
export async function guideConventions(
  git: Git,
  { commit, files, request, scrub }: { commit: string; files: string[]; request: string; scrub: Scrub },
): Promise<Convention[]> {
  const guides = files.filter((file) => GUIDE.test(file)).sort((a, b) => a.length - b.length);
  if (guides.length === 0) return [];
  const { cutEntries } = await import('../../documents/entries.ts');
  const texts = await readTexts(
    git,
    guides.slice(0, MOST_GUIDES).map((path) => ({ tree: commit, path })),
  );
  const parts = [...texts].flatMap(([source, whole]) => {
    const text = scrub(whole).slice(0, MOST_READ);
    return cutEntries(/\.(rst|txt)$/i.test(source) ? fromRst(text) : text).map((cut) => ({ ...cut, source }));
  });
  return chooseParts(parts, request).map(({ source, advice }) => ({ kind: 'guide', source, text: advice }));
}

function chooseParts<Part extends Cut>(parts: Part[], request: string): (Part & { advice: string })[] {
  const isShort = parts.reduce((sum, { text }) => sum + text.length, 0) <= SHORT_GUIDE;
  const advising = parts.map((part) => ({ ...part, ...adviceIn(part, isShort) })).filter(({ advice }) => advice);
  const worded = advising.map(({ advice, context }) => ({ text: advice, background: context.join('\n') }));
  const asked = scoreByWords(worded, request, 1);
  return advising
    .map((part, i) => ({ ...part, rank: part.merit + (asked[i] ? 1 : 0) }))
    .filter(({ rank }) => isShort || rank >= LEAST_MERIT)
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MOST_PARTS);
}

/** A part's sentences from its first order on, or nothing if it is about something other than the change itself. */
function adviceIn({ context, text }: Cut, isShort: boolean): { advice: string; merit: number } {
  const leadIn = context.at(-1)?.endsWith(':') ? context.at(-1) : undefined;
  // The title may name the project, in any words.
  const headings = (leadIn ? context.slice(0, -1) : context).filter(
    (heading, i) => i > 0 || !/contribut/i.test(heading),
  );
  const section = headings.findLast((heading) => OTHER_SECTION.test(heading) || STYLE_SECTION.test(heading));
  if (section && OTHER_SECTION.test(section)) return { advice: '', merit: 0 };

  const prose = withoutLinks(text.split(/```|::\s/, 1)[0] ?? '').replace(/\s+/g, ' ');
  // An item in lower case goes on from the line that introduces it.
  const whole = leadIn && /^\p{Ll}/u.test(prose) ? `${leadIn} ${prose}` : prose;
  const sentences = whole
    .split(/(?<=[.!?]) (?=\p{Lu})/u)
    .filter((sentence) => isForTheCoder(sentence, isShort || section !== undefined));
  const first = sentences.findIndex(isOrder);
  const kept = sentences.slice(isShort || section ? 0 : Math.max(first, 0));
  const advice = kept.reduce((sum, one) => (sum && sum.length + one.length > LONGEST ? sum : `${sum} ${one}`), '');
  const merit = (section ? 2 : 0) + (first >= 0 ? 2 : 0) + (CRAFT.test(advice) ? 1 : 0);
  return { advice: /\S\s+\S/.test(advice) ? oneLine(advice, LONGEST) : '', merit };
}

const isOrder = (sentence: string) => ORDER.test(sentence) || IMPERATIVE.test(sentence);

/** `isMeant`: it stands in a short guide, or in a section on style. */
function isForTheCoder(sentence: string, isMeant: boolean): boolean {
  if (NOT_FOR_THE_CODER.test(sentence)) return false;
  const leadsElsewhere = POINTER.test(sentence) || /[:?]\s*$/.test(sentence);
  if (leadsElsewhere && !(isMeant && FIRM_ORDER.test(sentence))) return false;
  return !PROCESS.test(sentence) || (isOrder(sentence) && CRAFT.test(sentence));
}

function withoutLinks(text: string): string {
  return text.replace(/\[([^\]]*)\]\([^)]*\)/g, '$1').replace(/`([^`<]*?)\s*<[^>`]*>`_*/g, '$1');
}

/** Enough Markdown to cut it by. A heading's level is given by the order in which the underlines first appear. */
function fromRst(text: string): string {
  const underlines: string[] = [];
  return text
    .replace(/^\.\. .*(\n[ \t]+.*)*/gm, '')
    .replace(/^(?:([=\-~^"*#+])\1{2,}\n)?(\S.*)\n([=\-~^"*#+])\3{2,}$/gm, (_, over = '', title, under) => {
      if (!underlines.includes(over + under)) underlines.push(over + under);
      return `${'#'.repeat(Math.min(underlines.indexOf(over + under) + 1, 6))} ${title}`;
    })
    .replace(/^(\s*)#\. /gm, '$1- ')
    .replaceAll('``', '`');
}
