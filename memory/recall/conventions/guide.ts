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
const LONGEST = 400;
/** A guide with no more than this left is given whole, whatever its wording. */
const SHORT_GUIDE = 1200;
const LEAST_MERIT = 3;

const OTHER_SECTIONS =
  /\b(issues?|bugs?|requests? and feedback|feature requests?|conduct|releas|maint[ae]n|review|triag|licen[cs]|certificate|cla\b|set ?up|install|prerequisite|getting started|clon|debugging|backport|join|collaborat|governance|organi[sz]ation|security polic|sponsor|translat|communit|help|finding|afterwards|resources|plugins?\b|third-party|building|AI\b|LLM)/i;
const STYLE_SECTIONS =
  /\b(style|conventions?|standards?|formatting|naming|commit messages?|changelog|dependencies|writing)\b/i;
const DIRECTIVE =
  /\b(must|should|never|always|avoid|do not|don['’]t|prefer|make sure|ensure|please|needs? to|required?)\b|(^|[.:] )(use|add|keep|write|wrap|follow|update|include|document|put|name)\b/i;
const CRAFT =
  /\b(tests?|change ?log|docstrings?|documentation|comments?|type (hints?|annotations?)|dependenc(y|ies)|commit messages?|imports?|exceptions?|API|backwards?|deprecat\w+|characters|style|reformat\w*|options?)\b/i;
const PROCESS =
  /\b(fork|clone|rebase|squash|push|git (checkout|commit|remote|add)|install\w*|virtual ?env\w*|discord|discussions?|maintainers?|reviewers?|welcome|thanks?( you)?|licen[cs]e|(open|submit|creat|rais)\w* (an?|your|the) (new )?(issue|pull request|PR))\b/i;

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
    const text = scrub(whole).slice(0, MOST_READ).replaceAll('\r\n', '\n');
    return cutEntries(/\.(rst|txt)$/i.test(source) ? fromRst(text) : text).map((cut) => ({ ...cut, source }));
  });
  return chooseParts(parts, request).map(({ source, context, text }) => {
    const leadIn = context.at(-1)?.endsWith(':') ? `${context.at(-1)} ` : '';
    return { kind: 'guide', source, text: oneLine(withoutLinks(leadIn + text), LONGEST) };
  });
}

function chooseParts<Part extends Cut>(parts: Part[], request: string): Part[] {
  const open = parts.filter(({ context, text }) => {
    const section = context.findLast((heading) => OTHER_SECTIONS.test(heading) || STYLE_SECTIONS.test(heading));
    return !(section && OTHER_SECTIONS.test(section)) && !PROCESS.test(withoutLinks(text)) && text.includes(' ');
  });
  const isShort = parts.reduce((sum, { text }) => sum + text.length, 0) <= SHORT_GUIDE;
  const asked = scoreByWords(
    open.map(({ text }) => ({ text, background: '' })),
    request,
    0,
  );
  return open
    .map((part, i) => ({ part, merit: meritOf(part), asked: asked[i] ?? 0 }))
    .filter(({ part, merit }) => merit >= LEAST_MERIT || (isShort && !/https?:/.test(part.text)))
    .sort((a, b) => b.merit - a.merit || b.asked - a.asked)
    .map(({ part }) => part);
}

function meritOf({ context, text }: Cut): number {
  const isStyle = context.some((heading) => STYLE_SECTIONS.test(heading));
  return (isStyle ? 2 : 0) + (DIRECTIVE.test(text) ? 2 : 0) + (CRAFT.test(text) ? 1 : 0);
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
