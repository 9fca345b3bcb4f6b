import type { SgNode } from '@ast-grep/napi';
import { messageOf } from '../../../config/problem.ts';
import type { GuardRule } from '../../../shapes/learning/guard.ts';
import type { Language } from '../../../workspace/syntax.ts';
import { SURROUNDINGS } from '../fragments.ts';
import { configOf, parse } from './ast-grep.ts';
import type { Checked } from './messages.ts';

const METAVARIABLE = /\$\$\$[A-Z_\d]*|\$\$?[A-Z_][A-Z_\d]*/g;
/** A pattern may lack one. */
const STATEMENT_ENDS = /^[;\s]*$/;
const ONLY_METAVARIABLES = /^[\s,;]*([$µ][$µA-Z_\d]*[\s,;]*)+$/;

/** ast-grep takes a pattern with a syntax error, and then matches nothing, or the wrong thing. So patterns are parsed here too. */
export function check({ language, guard }: { language: Language; guard: GuardRule }): Checked {
  const faults: string[] = [];
  const fitted: GuardRule = JSON.parse(JSON.stringify({ ...guard, language }), (key, value) => {
    if (typeof value !== 'string' || (key !== 'pattern' && key !== 'context')) return value;
    const inContext = key === 'pattern' ? withContext(language, value) : undefined;
    if (!inContext && hasSyntaxError(parsePattern(language, value))) faults.push(value);
    return inContext ?? value;
  });
  if (faults.length > 0) {
    return {
      error:
        `The pattern \`${faults[0]}\` does not parse as ${language}. Write whole code, with $NAME for one node and $$$ for any number. ` +
        'For a part that cannot stand alone, a rule takes {"pattern": {"context": "WHOLE CODE", "selector": "KIND OF THE PART"}}.',
    };
  }

  const empty = parse(language, '');
  try {
    empty.findAll(configOf(fitted));
    return { guard: fitted };
  } catch (error) {
    return { error: `ast-grep refuses the rule: ${messageOf(error).replace(/\n *\|->/g, ' ')}` };
  }
}

/** As ast-grep does, where a name cannot start with `$`. Every offset stays. */
function parsePattern(language: Language, code: string): SgNode {
  const allowsDollar = !['python', 'go', 'rust'].includes(language);
  return parse(language, allowsDollar ? code : code.replace(METAVARIABLE, (name) => name.replaceAll('$', 'µ')));
}

function hasSyntaxError(node: SgNode): boolean {
  if (node.kind() === 'ERROR') return !ONLY_METAVARIABLES.test(node.text());
  const isMissing = !node.isNamed() && node.text() === '';
  return isMissing ? !STATEMENT_ENDS.test(String(node.kind())) : node.children().some(hasSyntaxError);
}

/** Alone, Go reads `fmt.Println($A)` as a type conversion, without an error, so there a context is always tried. */
function withContext(language: Language, pattern: string): { context: string; selector: string } | undefined {
  const code = pattern.trim();
  if (ONLY_METAVARIABLES.test(code)) return undefined;
  if (language !== 'go' && !hasSyntaxError(parsePattern(language, code))) return undefined;

  for (const [before, after] of SURROUNDINGS[language] ?? []) {
    const context = `${before}${code}${after}`;
    const root = parsePattern(language, context);
    const node = innermostAt(root, before.length, before.length + code.length);
    if (!node || node.kind() === 'statement_list' || hasSyntaxError(root)) continue;
    const selector = String(node.kind());
    // A selector takes the first node of its kind.
    if (root.find({ rule: { kind: selector } })?.id() === node.id()) return { context, selector };
  }
  return undefined;
}

function innermostAt(node: SgNode, from: number, to: number): SgNode | undefined {
  const { start, end } = node.range();
  if (start.index > from || end.index < to) return undefined;
  const inner = node.namedChildren().flatMap((child) => innermostAt(child, from, to) ?? []);
  return inner[0] ?? (start.index === from && end.index === to ? node : undefined);
}
