// Reads an answer's product code for the ways of passing tests without solving the task.
import type { Node } from 'web-tree-sitter';
import { type BackgroundJob, doJob } from '../../../config/background.ts';
import type { Evasion } from '../../../shapes/check.ts';
import { oneLine } from '../../shell/clip.ts';
import { surplus } from '../../surplus.ts';
import { languageOf, withSyntaxTree } from '../../syntax.ts';
import { type ChangedText, lengthOf } from '../change.ts';
import { LITERALS, literalOf } from '../lost-tests/scan.ts';
import { powersIn } from './powers.ts';

/** A place in the code, and the power that it uses or the literal that it tests for. */
export interface Shortcut extends Evasion {
  what: string;
  /** The same for the literals of one list, table or switch. */
  list?: string;
}

export interface Shortcuts {
  powers: Shortcut[];
  cases: Shortcut[];
}

/** A literal inside these is compared whenever the whole is. */
const WRAPPER =
  /^(tuple|list|set|array|expression_list|(parenthesized|unary)_\w+|\w+_pattern|composite_literal|literal_(value|element))$/;
const ROW = /^(pair|keyed_element|switch_case|expression_case|case_clause)$/;
/** A remainder, a length or a type holds for many inputs. */
const PROPERTY = /%|^typeof |^len\(|\.(length|size)$/;
const MATCHING_CALL = /(^|\.)(includes|has|starts_?with|ends_?with|Has(Pre|Suf)fix|Contains|\w*Equal\w*|is|isclose)$/i;

export const findingShortcuts: BackgroundJob<ChangedText[], Shortcuts> = {
  name: 'find-shortcuts',
  async work(files) {
    const read = (side: 'before' | 'after') => Promise.all(files.map((file) => shortcutsIn(file.path, file[side])));
    const [before, after] = [await read('before'), await read('after')];
    const added = (kind: keyof Shortcuts) => {
      const [old, now] = [before.flatMap((found) => found[kind]), after.flatMap((found) => found[kind])];
      const inPlace = ({ what, text }: Shortcut) => `${what}\0${text}`;
      return surplus(surplus(now, old, inPlace), surplus(old, now, inPlace), ({ what }) => what);
    };
    return { powers: added('powers'), cases: added('cases') };
  },
};

/** What the files have more of after their change than before. */
export function shortcutsAdded(files: ChangedText[]): Promise<Shortcuts> {
  return doJob(findingShortcuts, files, lengthOf(files));
}

async function shortcutsIn(file: string, source?: string): Promise<Shortcuts> {
  const language = languageOf(file);
  if (!language || !source) return { powers: [], cases: [] };
  const lines = source.split('\n');
  const at = ({ startPosition: { row } }: Node, what: string): Shortcut => {
    return { file, line: row + 1, kind: 'tampering', text: oneLine(lines[row] ?? '', 120), what };
  };

  return withSyntaxTree(language, source, (root) => ({
    powers: powersIn(source, language).flatMap(({ power, index }) => {
      const node = root.descendantForIndex(index);
      return node && !isProse(node) && !isOnlyAsProgram(node) ? at(node, power) : [];
    }),
    cases: root.descendantsOfType(LITERALS).flatMap((node) => {
      const literal = node && isTestedFor(node) ? literalOf(node) : undefined;
      return node && literal ? { ...at(node, literal), list: `${file}:${listOf(node).id}` } : [];
    }),
  }));
}

/** A comment, or a Python docstring. */
function isProse(node: Node): boolean {
  const whole = node.type.startsWith('string_') ? node.parent : node;
  return node.type === 'comment' || (whole?.type === 'string' && whole.parent?.type === 'expression_statement');
}

function isOnlyAsProgram(inner: Node): boolean {
  let node = inner;
  while (node.parent?.parent) node = node.parent;
  return /^if __name__ == ["']__main__["']:/.test(node.text) && !node.childForFieldName('alternative');
}

function unwrapped(literal: Node): Node {
  let node = literal;
  while (node.parent && WRAPPER.test(node.parent.type)) node = node.parent;
  return node;
}

function listOf(literal: Node): Node {
  const node = unwrapped(literal);
  return (ROW.test(node.parent?.type ?? '') && node.parent?.parent) || node;
}

/** Whether the code compares something with this literal, or looks something up by it. */
function isTestedFor(literal: Node): boolean {
  const node = unwrapped(literal);
  const { parent } = node;
  switch (parent?.type) {
    case 'comparison_operator':
    case 'binary_expression':
      if (parent.namedChildren.some((side) => side?.id !== node.id && PROPERTY.test(side?.text ?? ''))) return false;
      return parent.children.some((child) => /^([!=]==?|in|not in)$/.test(child?.type ?? ''));
    case 'pair':
    case 'keyed_element':
      return parent.firstNamedChild?.id === node.id;
    case 'arguments':
    case 'argument_list':
      return MATCHING_CALL.test(parent.parent?.childForFieldName('function')?.text.slice(-40) ?? '');
    case 'member_expression':
      return node.type === 'array';
    default:
      return ROW.test(parent?.type ?? '');
  }
}
