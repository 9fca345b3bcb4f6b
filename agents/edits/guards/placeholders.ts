import { Problem } from '../../../config/problem.ts';
import { fromRaw } from '../../../workspace/raw-text.ts';
import { surplus } from '../../../workspace/surplus.ts';

const LONGEST_PLACEHOLDER = 200;
/** What starts a comment at the start of a line, and what starts one after code. */
const LEADING =
  /^(?:\/\/+|#+|\{?\/\*+|\*+|<!--|<%[#-]*|\{\{!?-*|\{[#-]|\(\*|--|;+|%+|!|'+|"{3}|rem\b|::|\.\.\s|[[(](?=\.{3}|…)|(?=\.{3}\s|…|\.{3}$))/i;
const TRAILING = /\s(?:\/\/|#|\/\*|--|<!--)\s/;

const ELLIPSIS = String.raw`(?:\.{3}|…)`;
const CODE = String.raw`(?:code|file|module|class|component|logic|body|implementation|markup|content|config\w*|(?:function|method|import|export|test|case|line|route|field|rule|style|step|handler|helper|member|option|setting)s?|propert(?:y|ies))`;
const KEPT = `(?:unchanged|untouched|omitted|elided|as before|as above|as is|(?:remains?|stays?|are|is) (?:the same|unchanged)|(?:go(?:es)? )?here)`;

/** Says in words that code was left out. */
const PLAIN = new RegExp(
  [
    String.raw`^${ELLIPSIS}\W*(?:the )?(?:rest|existing|other|remaining|previous|original|same|more|keep|unchanged)\b`,
    String.raw`^\W*(?:keep )?(?:all )?(?:the )?(?:rest|remainder) of (?:the |this |your )?(?:\w+ )?${CODE}(?: ${KEPT})?\W*$`,
    String.raw`^\W*(?:keep )?(?:all )?(?:the |your )?(?:existing|remaining|previous|original|unchanged) (?:\w+ )?${CODE}(?: ${KEPT})?\W*$`,
    String.raw`^\W*(?:all )?(?:the )?(?:other (?:\w+ )?${CODE}|everything else|rest) ${KEPT}\W*$`,
    String.raw`^\W*(?:${CODE} )?(?:unchanged|omitted|same as before)\W*$`,
    String.raw`\b(?:omitted|truncated|removed) for brevity\b`,
  ].join('|'),
  'i',
);
/** Real comments say these too, so they count only where much code goes and little comes. */
const VAGUE = new RegExp(String.raw`${ELLIPSIS}|\b(?:rest of|unchanged|as before|existing code|omitted|snip)\b`, 'i');

/** Refuses an edit that puts a comment such as "// ... other functions as before" in the place of code. */
export function requireNoPlaceholder(file: string, before: string, after: string): void {
  if (before === '') return;
  const { added, removed } = changedLines(before, after);
  if (removed === 0) return;
  const shrinks = removed >= 3 && removed > 2 * added.length;
  const placeholder = added
    .filter((line) => line.length <= LONGEST_PLACEHOLDER)
    .map((line) => fromRaw(line))
    .find((line) => {
      const comment = commentIn(line);
      return comment !== undefined && (PLAIN.test(comment) || (shrinks && VAGUE.test(comment)));
    });
  if (placeholder === undefined) return;
  throw new Problem(
    'invalid',
    `That would lose ${removed} lines of ${file} and leave "${placeholder}" in their place. Nothing is filled in for ` +
      'a placeholder. Edit only the part that changes, or write the code out. Reword it if it is a real comment.',
  );
}

function commentIn(line: string): string | undefined {
  const start = LEADING.exec(line) ?? TRAILING.exec(line);
  return start ? line.slice(start.index + start[0].length).trim() : undefined;
}

/** The lines with text that only one side has, wherever they are and however they are indented. */
function changedLines(before: string, after: string): { added: string[]; removed: number } {
  const linesOf = (raw: string) =>
    raw
      .split(/[\r\n]/)
      .map((line) => line.trim())
      .filter(Boolean);
  const [old, now] = [linesOf(before), linesOf(after)];
  return { added: surplus(now, old, String), removed: surplus(old, now, String).length };
}
