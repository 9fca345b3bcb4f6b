import type { ChangedText } from '../../../workspace/checks/change.ts';

const REFERENCE = String.raw`(?:(?:[\w.-]+/[\w.-]+)?#\d+\b|\bGH-\d+\b|https?://\S+/(?:commits?|pulls?|issues|compare|merge_requests)/[^\s)]+)`;
const HASH = String.raw`(?<![\w#-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}(?![\w-])`;
const LINK = `(?:${REFERENCE}|${HASH})`;
const LEAD_IN = String.raw`\b(?:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see(?: also)?|re|related to|for|in|from|by|since):? +)?(?:(?:issue|PR|commit) +)?`;

/** What leads to the commit or its discussion, or is about the commit and not about the change. */
const POINTERS = [
  /^(```|~~~).*\n(?:(?!\1).*\n)*?(?:diff --git|@@|\+\+\+) [\s\S]*?^\1/gm,
  /^(```|~~~)(?:diff|patch)\n[\s\S]*?^\1/gm,
  /^diff --git [\s\S]*/m,
  /^ *(?:[\w-]+-(?:by|id|on|to|url|rev|run)|cc|bug-url|differential revision): .*$/gim,
  /^(?:Merge (?:pull request|(?:remote-tracking )?branch|tag) |See merge request |\(cherry picked from |-{5,}$).*/gm,
  /^#? ?Conflicts:\n(?:#?\s+\S+\n?)+/gm,
  /\[(?:skip ci|ci skip)\]/gi,
  new RegExp(String.raw` *[([] *(?:${LEAD_IN})?${LINK}(?:,? +${LINK})* *[)\]]`, 'gi'),
  new RegExp(`,? *(?:${LEAD_IN})?${LINK}(?:(?:,| and)? +${LINK})*`, 'gi'),
];
const FILLER =
  /\b(wip|fix(e[sd]|up)?|add(ed|s)?|update[sd]?|changes?|address(ed)?|apply|more|some|minor|small|misc|the|an?|and|from|tests?|bugs?|code|stuff|review|comments|feedback|suggestions?|clean ?ups?|per|release|bump|version|v[\d.]+|refactor|typos?|errors?|messages?|wording|improve[sd]?|better|chore|feat)\b/gi;
/** A shorter line, such as `return null;`, is no secret. */
const TELLING_LENGTH = 12;

/** What commit messages ask for, without what would lead to the answer or quote it. */
export function requestIn(messages: string[], answer: ChangedText[]): string {
  const added = new Set(answer.flatMap(addedLines).map(bare));
  const isQuote = (text: string) => text.length >= TELLING_LENGTH && /[=({[]/.test(text) && added.has(bare(text));

  const cleaned = messages.map((message) =>
    POINTERS.reduce((text, pointer) => text.replace(pointer, ''), message.replace(/\r\n?/g, '\n'))
      .replace(/`([^`\n]+)`/g, (span, code) => (isQuote(code) ? '…' : span))
      .split('\n')
      .filter((line) => !isQuote(line) && !/^[\s*.,:;-]*[*.,:;-]\s*$/.test(line))
      .map((line) => line.trimEnd())
      .join('\n')
      .replace(/^```\w*\n\s*```$/gm, '')
      .replace(/\n{3,}/g, '\n\n')
      .replace(/^[\s.,:]+(?=\s)/, '')
      .trim(),
  );
  return [...new Set(cleaned)].filter(Boolean).join('\n\n');
}

/** "Fix tests" and "address review comments" name no change. */
export function isVague(request: string): boolean {
  return !/\p{L}/u.test(request.replace(FILLER, ''));
}

/** Lines of the new text that the old one has nowhere. */
export function addedLines({ before = '', after = '' }: ChangedText): string[] {
  const old = new Set(before.split('\n').map((line) => line.trim()));
  return after.split('\n').filter((line) => !old.has(line.trim()));
}

function bare(line: string): string {
  return line.replace(/^\s*(\+|return\b)|[\s;]/g, '');
}
