import { YES } from '../../agents/approval.ts';
import type { Scrub } from '../../config/secrets/scrub.ts';
import type { Said } from '../../shapes/learning/signal.ts';

const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const QUOTE = /^ {0,3}>/;
const PRAISE = /^(?:[^\p{L}]|thanks|thank you|thx|lgtm|looks good(?: to me)?|nice|great|perfect|ship it)*$/iu;

/** What may teach of what a person sent: not what they quote, which may be a stranger's, and not a mere yes or thanks. */
export function inOwnWords({ remarks, ...said }: Said, scrub: Scrub): Said {
  const own = remarks.map((remark) => ({ ...remark, words: scrub(withoutQuotes(remark.words)).toWellFormed() }));
  return { ...said, remarks: own.filter(({ words }) => words !== '' && !YES.test(words) && !PRAISE.test(words)) };
}

function withoutQuotes(markdown: string): string {
  let isCode = false;
  const lines = markdown.split(/\r?\n/).filter((line) => {
    if (FENCE.test(line)) isCode = !isCode;
    return isCode || !QUOTE.test(line);
  });
  return lines.join('\n').trim();
}
