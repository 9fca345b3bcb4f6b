import type { SgNode } from '@ast-grep/napi';
import { messageOf } from '../../../config/problem.ts';
import type { GuardRule } from '../../../shapes/learning/guard.ts';
import type { Language } from '../../../workspace/syntax.ts';
import { configOf, parse, spanOf } from './ast-grep.ts';
import { check } from './check.ts';
import type { Answer, Question, Span, Stretch } from './messages.ts';

const MOST_MATCHES = 20_000;
/** The library compiles a rule anew for each search, which takes about as long as searching this much code. */
const CHARACTERS_PER_SEARCH = 1000;

export function match({ language, source, guards, near, mayCut }: Question<'match'>): Answer<'match'> {
  const isNear = ({ startLine, endLine }: Stretch) =>
    near?.some((stretch) => stretch.startLine <= endLine && stretch.endLine >= startLine) ?? true;
  const root = parse(language, source);
  const { parts, around } = (near && narrow(root, isNear, source.length)) ?? { parts: [root], around: [] };

  return guards.map((guard) => {
    try {
      if (!holdsIn(language, guard)) return [];
      const config = configOf(guard);
      const nodes = [
        ...around.filter((node) => node.matches(config)),
        ...parts.flatMap((part) => part.findAll(config)),
      ];
      const spans: Span[] = [];
      for (const node of nodes) {
        const span = spanOf(node);
        if (!isNear(span)) continue;
        if (spans.length === MOST_MATCHES) return mayCut ? spans : { error: `It matches over ${MOST_MATCHES} places.` };
        spans.push(span);
      }
      return spans;
    } catch (error) {
      return { error: messageOf(error) };
    }
  });
}

/**
 * A match that is near is in one of the `parts`, or is one of the large nodes `around` them. A rule still sees the whole
 * tree from there. Undefined if searching the whole file is as quick.
 */
function narrow(root: SgNode, isNear: (stretch: Stretch) => boolean, size: number) {
  const [parts, around]: [SgNode[], SgNode[]] = [[], []];
  for (const waiting = [root]; waiting.length > 0; ) {
    const node = waiting.pop() as SgNode;
    const span = spanOf(node);
    if (!isNear(span)) continue;
    if ((parts.length + around.length) * CHARACTERS_PER_SEARCH > size) return undefined;
    const isSmall = span.end - span.start < 2 * CHARACTERS_PER_SEARCH;
    (isSmall ? parts : around).push(node);
    if (!isSmall) for (const child of node.children().reverse()) waiting.push(child);
  }
  return { parts, around };
}

const validity = new Map<string, boolean>();

function holdsIn(language: Language, guard: GuardRule): boolean {
  if (language === guard.language) return true;
  const key = JSON.stringify([language, guard]);
  const isValid = validity.get(key) ?? 'guard' in check({ language, guard });
  validity.set(key, isValid);
  return isValid;
}
