import type { Convention } from '../../../shapes/brief.ts';

const LEAST_COMMITS = 5;
const LEAST_SHARE = 0.6;
const EXAMPLES = 3;
const LONGEST_EXAMPLE = 72;

/** The first that most subjects have is the style. */
const STYLES: [RegExp, string][] = [
  [
    /^(feat|fix|docs?|chore|refactor|tests?|perf|build|ci|style|revert)(\([^)]*\))?!?: /,
    'follow Conventional Commits, as "type(scope): what"',
  ],
  [/^\[?[A-Z][A-Z\d]+-\d+\b/, "start with a ticket's key (leave it out if the request names none)"],
  [/^[\w./,*() -]{1,30}: /, 'start with the area that they change, and a colon'],
  [/^\[[^\]]+\]/, 'start with a tag in brackets'],
  [/^(:\w+:|\p{Extended_Pictographic})/u, 'start with an emoji'],
  [/^\p{Lu}[^\s:]*( |$)/u, 'start with a capital letter, and have no prefix'],
  [/^\p{Ll}[^\s:]*( |$)/u, 'start in lower case, and have no prefix'],
];

/** Git, or a host's button, wrote these. */
const BY_A_TOOL =
  /^(Revert "|Merge |fixup!|squash!|(Update|Create) \S+\.\w+$|Apply suggestion)|\b(bump(ed)?|release)\b/i;
/** The host adds it at the merge, so a Coder could only make one up. */
const PULL_REQUEST = /\s*\(#\d+\)/g;

/** The style of most of `subjects`, with the first that show it well. */
export function subjectStyle(subjects: string[]): Convention | undefined {
  const written = subjects.filter((one) => !BY_A_TOOL.test(one)).map((one) => one.replace(PULL_REQUEST, ''));
  if (written.length < LEAST_COMMITS) return undefined;
  for (const [form, words] of STYLES) {
    const alike = written.filter((subject) => form.test(subject));
    if (alike.length < written.length * LEAST_SHARE) continue;
    const telling = alike.filter((subject) => subject.length <= LONGEST_EXAMPLE && subject.split(' ').length > 2);
    const examples = [...new Set(telling)].slice(0, EXAMPLES);
    const text = [`Commit subjects ${words}. Write the first line of your summary so.`, ...examples].join('\n');
    return { kind: 'subjects', source: 'git log', text };
  }
  return undefined;
}
