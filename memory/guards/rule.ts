import { type GuardRule, ruleIdOf } from '../../shapes/learning/guard.ts';
import { fragmentIn } from './fragments.ts';
import { dialectsOf, LANGUAGES } from './languages.ts';
import type { Matcher } from './matcher/matcher.ts';
import type { Checked } from './matcher/messages.ts';

const MOST_CHARACTERS = 4000;

/** The parts of a valid ast-grep rule that are read here. */
interface Rule {
  pattern?: string | { context: string; strictness?: string };
  kind?: string;
  regex?: string;
  matches?: unknown;
  all?: Rule[];
  any?: Rule[];
  has?: Rule;
  inside?: Rule;
  precedes?: Rule;
  follows?: Rule;
}

export function ruleOf({ language, rule, constraints, utils }: GuardRule): GuardRule {
  return { language, rule, ...(constraints && { constraints }), ...(utils && { utils }) };
}

/** ast-grep refuses two rules with one id, so in a sibling dialect the id ends in that. */
export function exportedIdOf(lessonId: string, { language }: GuardRule, dialect = language): string {
  return dialect === language ? ruleIdOf(lessonId) : `${ruleIdOf(lessonId)}-${dialect}`;
}

/** The rule as it is stored: under the proper name of the first dialect in which it is valid. Or what is wrong with it. */
export async function checkRule(matcher: Matcher, given: GuardRule): Promise<Checked> {
  const guard = ruleOf(given);
  if (JSON.stringify(guard).length > MOST_CHARACTERS)
    return { error: `The rule is over ${MOST_CHARACTERS} characters. Check one thing with it.` };
  const misplaced = ['constraints', 'utils', 'language'].find((key) => key in guard.rule);
  if (misplaced) return { error: `Put "${misplaced}" beside "rule", not inside it.` };

  const errors: Checked[] = [];
  for (const language of dialectsOf(guard.language)) {
    const checked = await matcher.ask('check', { language, guard });
    if ('error' in checked) errors.push(checked);
    else if (namesKinds(guard.rule, guard.utils)) return checked;
    else
      return {
        error: 'The rule would try every node. Give it a "kind", or a pattern that is more than a metavariable.',
      };
  }
  return errors[0] ?? { error: `Guards cannot check "${guard.language}". The languages are ${LANGUAGES.join(', ')}.` };
}

/** ast-grep's command asks this of a rule, though its library does not. */
function namesKinds({ pattern, kind, all, any, matches }: Rule, utils: GuardRule['utils'] = {}): boolean {
  const code = typeof pattern === 'string' ? pattern : pattern?.context;
  if (kind || (code && !/^\s*\$+[A-Z_\d]*\s*$/.test(code))) return true;
  if (all?.some((rule) => namesKinds(rule, utils)) || any?.every((rule) => namesKinds(rule, utils))) return true;
  if (typeof matches !== 'string') return false;
  const { [matches]: util, ...others } = utils;
  return util !== undefined && namesKinds(util, others);
}

/** False only if the source lacks a word without which the rule cannot match. That spares most files a parse. */
export function mayMatch({ rule, constraints = {} }: GuardRule, has: (word: string) => boolean): boolean {
  const allows = ({ pattern, regex, all = [], any, ...related }: Rule): boolean =>
    wordsOfPattern(pattern).every(has) &&
    (choicesOfRegex(regex)?.some(has) ?? true) &&
    (any?.some(allows) ?? true) &&
    [...all, related.has, related.inside, related.precedes, related.follows].every((part) => !part || allows(part));

  // Elsewhere than in the rule's own pattern, a metavariable may stay unbound, and its constraint then holds.
  const own = typeof rule.pattern === 'string' ? (rule.pattern.match(/(?<=(?<!\$)\$)[A-Z][A-Z_\d]*/g) ?? []) : [];
  return allows(rule) && own.every((name) => allows(constraints[name] ?? {}));
}

function wordsOfPattern(pattern: Rule['pattern']): string[] {
  const code = typeof pattern === 'string' ? pattern : pattern && !pattern.strictness && fragmentIn(pattern.context);
  const mayHaveComment = code && /\/[/*]|#/.test(code);
  if (!code || mayHaveComment) return [];
  return code.replace(/\$+[A-Z_\d]*/g, ' ').match(/\w{2,}/g) ?? [];
}

/** Words of which a match holds at least one. Only the plainest expressions are understood. */
function choicesOfRegex(regex: string | undefined): string[] | undefined {
  if (!regex) return undefined;
  const choices = /^\^?\((?:\?:)?(\w+(?:\|\w+)*)\)\$?$/.exec(regex)?.[1];
  if (choices) return choices.split('|');
  const start = regex.includes('|') ? undefined : /^(?:\^|\\b)?(\w+)(?![?*{])/.exec(regex)?.[1];
  return start ? [start] : undefined;
}
