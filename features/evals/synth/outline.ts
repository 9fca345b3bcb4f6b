// Reads one file into what synthesis needs of it: its functions, where probes go, and how each function can be broken.
import type { Node } from 'web-tree-sitter';
import { groupBy } from '../../../config/group-by.ts';
import { contains, insertion, lineBefore, linesAround, type Span, type Splice } from '../../../workspace/splice.ts';
import { type Language, withSyntaxTree } from '../../../workspace/syntax.ts';
import type { Dialect } from './dialects.ts';
import { type Mutation, mutationsIn } from './mutations.ts';
import { BLOCKS, childrenOf, nodesIn, spanOf, statementsOf } from './nodes.ts';

const FUNCTIONS = [
  'function_definition',
  'function_declaration',
  'generator_function_declaration',
  'method_declaration',
  'method_definition',
  'function_expression',
  'generator_function',
  'arrow_function',
  'func_literal',
];
const CLASSES = /^(class_definition|(abstract_)?class_declaration|class)$/;
/** What gives a name to the function or object inside it, and the field that holds the name. */
const NAMERS: Partial<Record<string, string>> = {
  variable_declarator: 'name',
  var_spec: 'name',
  pair: 'key',
  assignment_expression: 'left',
  public_field_definition: 'name',
  field_definition: 'property',
};
/** The statement after one of these may not be reached. */
const BRANCHES = /^(if|for|for_in|while|do|try|with|match|select|(expression_|type_)?switch)_statement$/;
/** What has to stay at the top of a file. */
const PREAMBLE = /^(hash_bang_line|package_clause|future_import_statement)$/;

/** The code that runs once a probe has. */
export interface Block extends Span {
  /** The insertions that put a call at its start. */
  probe(call: string): Splice[];
}

export interface FunctionOutline extends Span {
  name: string;
  /** In the order of their starts, so the first is the function's entry. */
  blocks: Block[];
  mutations: Mutation[];
  /** Takes its body out. */
  removal?: Splice[];
}

export interface Outline {
  /** Where declarations may be added. */
  top: number;
  /** The outermost ones that have names. What is nested in one belongs to it. */
  functions: FunctionOutline[];
}

/** Undefined for a file that does not parse. */
export function outlineOf(text: string, language: Language, dialect: Dialect): Promise<Outline | undefined> {
  return withSyntaxTree(language, text, (root) => {
    if (root.hasError) return undefined;
    const uses = groupBy(nodesIn(root, ['identifier', 'package_identifier', 'shorthand_property_identifier']), textOf);
    const functions: FunctionOutline[] = [];
    for (const node of nodesIn(root, FUNCTIONS)) {
      const body = node.childForFieldName('body');
      const name = node.startIndex >= (functions.at(-1)?.end ?? 0) && nameOf(node);
      if (!body || !name) continue;
      functions.push({
        ...spanOf(node),
        name,
        blocks: blocksIn(node, text),
        mutations: mutationsIn(body, { text, dialect, uses, around: spanOf(node) }),
        removal: removalOf(body, { name, text, dialect, root, uses }),
      });
    }
    return { top: topOf(root, text), functions };
  });
}

const textOf = (node: Node) => node.text;

function nameOf(node: Node): string | undefined {
  const receiver = node.childForFieldName('receiver');
  const own = node.childForFieldName('name')?.text;
  // A function that is called on the spot only wraps a module.
  if (!own && node.parent?.type === 'parenthesized_expression') return undefined;
  const names = [receiver && nodesIn(receiver, ['type_identifier'])[0]?.text, own];
  for (let outer = node.parent; outer && !FUNCTIONS.includes(outer.type); outer = outer.parent) {
    const field = CLASSES.test(outer.type) ? 'name' : NAMERS[outer.type];
    if (field) names.unshift(outer.childForFieldName(field)?.text);
  }
  const name = [...new Set(names)].filter(Boolean).join('.').replace(/\s+/g, '');
  return name || (node.parent?.type === 'export_statement' ? 'default' : undefined);
}

function topOf(root: Node, text: string): number {
  if (root.type === 'program') return root.firstChild?.type === 'hash_bang_line' ? text.indexOf('\n') + 1 : 0;
  const first = statementsOf(root).find(({ type }) => !PREAMBLE.test(type));
  const preamble = childrenOf(root).findLast(({ type }) => PREAMBLE.test(type));
  // cgo reads the comment above an import.
  return preamble ? linesAround(text, spanOf(preamble)).end : (first?.startIndex ?? 0);
}

function blocksIn(owner: Node, text: string): Block[] {
  const wrapped = (node: Node, open: (call: string) => string, close: string): Block => {
    const { start, end } = spanOf(node);
    return { start, end, probe: (call) => [insertion(start, open(call)), insertion(end, close)] };
  };

  const lists = nodesIn(owner, BLOCKS).flatMap((list) => {
    const statements = statementsOf(list);
    const starts = statements.filter((_, i) => i === 0 || BRANCHES.test(statements[i - 1]?.type ?? ''));
    return starts.map(({ startIndex: start }): Block => {
      const before = lineBefore(text, start);
      const joint = list.type === 'block' && before.trim() === '' ? `\n${before}` : '; ';
      return { start, end: list.endIndex, probe: (call) => [insertion(start, call + joint)] };
    });
  });
  const unbraced = (type: string, field: string) =>
    nodesIn(owner, [type])
      .flatMap((node) => node.childForFieldName(field) ?? [])
      .filter((node) => !BLOCKS.includes(node.type));
  return [
    ...lists,
    ...unbraced('if_statement', 'consequence').map((node) => wrapped(node, (call) => `{ ${call}; `, ' }')),
    ...unbraced('arrow_function', 'body').map((node) => wrapped(node, (call) => `(${call}, `, ')')),
  ].sort((a, b) => a.start - b.start);
}

interface Removing {
  name: string;
  text: string;
  dialect: Dialect;
  root: Node;
  uses: Map<string, Node[]>;
}

function removalOf(body: Node, { name, text, dialect, root, uses }: Removing): Splice[] | undefined {
  if (/(^|\.)(constructor|init|main)$/.test(name)) return undefined;
  if (!BLOCKS.includes(body.type)) return [{ ...spanOf(body), text: `{ ${dialect.stub} }` }];
  const list = childrenOf(body).find(({ type }) => type === 'statement_list') ?? body;
  const [first] = statementsOf(list);
  if (!first || /^(pass|raise|throw|panic|\.\.\.)(\W|$)/.test(first.text)) return undefined;

  const inside = body.lastChild?.type === '}' ? body.text.slice(0, -1) : body.text;
  const end = body.startIndex + inside.trimEnd().length;
  let top = first;
  while (top.previousSibling?.type === 'comment') top = top.previousSibling;
  const removed = { start: top.startPosition.row > body.startPosition.row ? top.startIndex : first.startIndex, end };
  // Go refuses an import that nothing uses.
  const orphans = nodesIn(root, ['import_spec']).filter((spec) => {
    const local = spec.childForFieldName('name')?.text ?? /(\w+)(\/v\d+)?"$/.exec(spec.text)?.[1] ?? '';
    const others = uses.get(local)?.filter((use) => !contains(spanOf(spec), spanOf(use))) ?? [];
    return others.length > 0 && others.every((use) => contains(removed, spanOf(use)));
  });
  return [
    { ...removed, text: dialect.stub },
    ...orphans.map((spec) => ({ ...linesAround(text, spanOf(spec)), text: '' })),
  ];
}
