// The slips that a person makes, as edits of a syntax tree. One table serves every language.
import type { Node } from 'web-tree-sitter';
import { contains, lineBefore, linesAround, type Span, type Splice } from '../../../workspace/splice.ts';
import type { Dialect } from './dialects.ts';
import { BLOCKS, childrenOf, nodesIn, spanOf, statementsOf } from './nodes.ts';

export interface Mutation extends Splice {
  /** A test that does not get here cannot notice it. */
  at: number;
  /** It changes the result for few inputs, so tests miss it more often. */
  isSubtle: boolean;
}

interface Context {
  text: string;
  dialect: Dialect;
  /** Where each name occurs in the file. */
  uses: Map<string, Node[]>;
  /** The function. */
  around: Span;
}

type Slip = (node: Node, context: Context) => Mutation[];

const bothWays = (pairs: string) =>
  new Map(pairs.split(', ').flatMap((pair) => [pair.split('|'), pair.split('|').reverse()] as [string, string][]));

const OPPOSITES = bothWays('==|!=, ===|!==, is|is not, in|not in, <|>, <=|>=, +|-, *|/, +=|-=, *=|/=, <<|>>');
const NEIGHBOURS = new Map([...bothWays('<|<=, >|>=, and|or'), ['&&', '||'], ['||', '&&'], ['+=', '='], ['%', '/']]);
const LOGICAL = /^(&&|\|\||and|or)$/;
const WORDS = bothWays('true|false, True|False, break|continue');
const SIBLINGS = bothWays(
  'min|max, Min|Max, any|all, some|every, floor|ceil, Floor|Ceil, lower|upper, ToLower|ToUpper, ' +
    'toLowerCase|toUpperCase, startswith|endswith, startsWith|endsWith, HasPrefix|HasSuffix, lstrip|rstrip, ' +
    'trimStart|trimEnd, TrimLeft|TrimRight, TrimPrefix|TrimSuffix, indexOf|lastIndexOf, Index|LastIndex, ' +
    'partition|rpartition, ljust|rjust, padStart|padEnd, push|unshift, pop|shift, append|extend, Before|After',
);
/** Steps that give back a value of the kind that they were called on, and so are easily forgotten. */
const REFINING = /^([lr]?strip|trim\w*|lower|upper|to(Lower|Upper)Case|replace(All)?|copy|filter|sort|reverse|slice)$/;
/** TypeScript narrows a type by these, and its compiler would point at the line where one was changed. */
const NARROWING = /\b(typeof|instanceof|in|null|undefined|isArray)\b|^[\s(!]*[\w.?]+[\s)]*$/;
const NUMERIC = /^[\d.]+$|\.length$|^len\(|^[\w.]+ ?[*/] ?[\w.]+$/;
const LOGGING = /^(await )?[\w.]*\b(console|log|logger|logging|warnings|debug|print|super)\b/i;

function replace(node: Node, text: string, isSubtle = false): Mutation {
  return { ...spanOf(node), text, at: node.startIndex, isSubtle };
}

/** A formatter would lay out anew what has several lines and gets shorter. */
function shorten(node: Node, kept: Node | null | undefined, isSubtle = false): Mutation[] {
  const isOneLine = !node.parent?.text.split(/[{:]\r?\n/, 1)[0]?.includes('\n') && !node.text.includes('\n');
  return kept && isOneLine ? [replace(node, kept.text, isSubtle)] : [];
}

function narrows(node: Node | null | undefined, { dialect }: Context): boolean {
  return dialect.isTyped && dialect.selectsFiles && NARROWING.test(node?.text ?? '');
}

const wrongOperator: Slip = (node, context) => {
  const [left, operator, right, more] = node.children.filter(({ type }) => type !== 'comment');
  if (!left || !operator || !right || more) return [];
  const isLogical = LOGICAL.test(operator.type);
  if (isLogical ? [left, right].some((side) => narrows(side, context)) : narrows(node, context)) return [];
  // `in` has no opposite in JavaScript, and text can be added to but not subtracted from.
  const mayJoinText = context.dialect.isTyped && operator.type.startsWith('+') && !NUMERIC.test(right.text);
  const isOnText = mayJoinText || (/^[-+*%]/.test(operator.type) && /["'`]/.test(node.text));
  const opposite =
    isOnText || (operator.type === 'in' && node.type === 'binary_expression')
      ? undefined
      : OPPOSITES.get(operator.type);
  // A formatter puts brackets where `&&` meets `||`.
  const isChain = isLogical && [node.parent, left].some((near) => LOGICAL.test(near?.child(1)?.type ?? ''));
  const neighbour = isChain || (isOnText && operator.type === '%') ? undefined : NEIGHBOURS.get(operator.type);
  return [
    ...(opposite ? [replace(operator, opposite)] : []),
    ...(neighbour ? [replace(operator, neighbour, /^[<>]/.test(neighbour))] : []),
    ...(isLogical ? [left, right].flatMap((side) => shorten(node, side, true)) : []),
  ];
};

const lostSign: Slip = (node, context) =>
  /^(!|not|-)$/.test(node.firstChild?.type ?? '') && !/^!!/.test(node.text) && !narrows(node, context)
    ? shorten(node, node.lastChild)
    : [];

const offByOne: Slip = (node) => {
  if (!/^(0|[1-9]\d{0,5})$/.test(node.text)) return [];
  const value = Number(node.text);
  return [
    replace(node, String(value === 1 ? 0 : value + 1), /^(binary_expression|comparison)/.test(node.parent?.type ?? '')),
  ];
};

const wrongWord: Slip = (node) => {
  const word = node.firstChild ?? node;
  const other = WORDS.get(word.text);
  return other ? [replace(word, other, !/^(return_statement|expression_list)$/.test(node.parent?.type ?? ''))] : [];
};

const swappedBranches: Slip = (node, context) => {
  const [first, second, third] = childrenOf(node);
  const isPython = node.type === 'conditional_expression';
  const [condition, chosen] = isPython ? [second, first] : [first, second];
  return chosen && third && third.type !== node.type && !narrows(condition, context)
    ? swap(chosen, third, context)
    : [];
};

function swap(first: Node, second: Node, { text }: Context): Mutation[] {
  if (first.text === second.text || `${first.text}${second.text}`.includes('\n')) return [];
  const between = text.slice(first.endIndex, second.startIndex);
  return [{ ...replace(first, second.text + between + first.text), end: second.endIndex }];
}

const wrongCall: Slip = (node, context) => {
  const callee = node.childForFieldName('function');
  const name = callee?.lastNamedChild ?? callee;
  const list = node.childForFieldName('arguments');
  if (!callee || !name || !list) return [];
  const sibling = SIBLINGS.get(name.text);
  const isRefining = REFINING.test(name.text) && node.parent?.type !== 'expression_statement';
  const safe = [
    ...(sibling && !(context.dialect.isTyped && name.text === 'append') ? [replace(name, sibling)] : []),
    ...(isRefining && callee.childCount > 0 ? shorten(node, callee.firstChild, true) : []),
  ];
  if (context.dialect.isTyped || /^(isinstance|issubclass|[gs]etattr|hasattr|min|max|cast)$/.test(name.text))
    return safe;

  const given = childrenOf(list);
  const [first, second] = given.filter(({ type }) => /^(identifier|attribute|member_expression)$/.test(type));
  const forgotten = given.flatMap((argument, i) => {
    const previous = given[i - 1];
    if (argument.type !== 'keyword_argument' || !previous) return [];
    return { ...replace(argument, '', true), start: previous.endIndex };
  });
  return [...safe, ...(first && second ? swap(first, second, context) : []), ...forgotten];
};

const wrongCondition: Slip = (node, context) => {
  const written = node.childForFieldName('condition');
  const condition = written?.type === 'parenthesized_expression' ? written.firstNamedChild : written;
  if (!condition || narrows(condition, context)) return [];
  const isPlain = /^(identifier|attribute|call|(member|selector|call)_expression)$/.test(condition.type);
  const negated = isPlain ? [replace(condition, context.dialect.not + condition.text)] : [];
  const consequence = node.childForFieldName('consequence');
  if (!consequence || node.childForFieldName('alternative')) return negated;

  const inner = childrenOf(consequence).find(({ type }) => type === 'statement_list') ?? consequence;
  const at = (BLOCKS.includes(inner.type) ? statementsOf(inner)[0] : inner)?.startIndex ?? node.startIndex;
  const isShort = node.endPosition.row - node.startPosition.row < 6;
  return [...negated, ...(isShort ? lostLines(node, context).map((lost) => ({ ...lost, at })) : [])];
};

const lostStatement: Slip = (node, context) => {
  const inner = node.type === 'expression_statement' ? node.firstNamedChild : node;
  // In Python the first assignment to a name declares it.
  const target = inner?.type === 'assignment' ? inner.childForFieldName('left') : undefined;
  const isLocal = target && !/^(attribute|subscript)$/.test(target.type);
  const isBefore = (use: Node) => use.startIndex > context.around.start && use.startIndex < node.startIndex;
  if (isLocal && !context.uses.get(target.text)?.some(isBefore)) return [];
  return /call|assignment|update|await|^(inc|dec)_/.test(inner?.type ?? '') && !/^panic\(/.test(node.text)
    ? lostLines(node, context)
    : [];
};

/** Leaves no sign that anything stood there: no comment without its code, no empty block and no stray blank line. */
function lostLines(node: Node, { text }: Context): Mutation[] {
  const block = node.parent;
  const siblings = block && BLOCKS.includes(block.type) ? statementsOf(block) : [];
  const lines = linesAround(text, spanOf(node));
  const above = lineBefore(text, lines.start - 1).trim();
  const beside = text.slice(lines.start, node.startIndex) + text.slice(node.endIndex, lines.end);
  if (siblings.length < 2 || beside.trim() !== '' || /^(#|\/[/*]|\*)/.test(above)) return [];

  const isLast = siblings.at(-1)?.id === node.id;
  const blankBelow = /^\r?\n/.exec(text.slice(lines.end, lines.end + 2))?.[0] ?? '';
  if (isLast && above === '') lines.start -= lineBefore(text, lines.start - 1).length + 1;
  else if (!isLast && (above === '' || siblings[0]?.id === node.id)) lines.end += blankBelow.length;
  return [{ ...replace(node, ''), ...lines }];
}

const SLIPS: [types: string, slip: Slip][] = [
  ['binary_expression binary_operator comparison_operator boolean_operator', wrongOperator],
  ['augmented_assignment augmented_assignment_expression assignment_statement', wrongOperator],
  ['unary_expression unary_operator not_operator', lostSign],
  ['number integer int_literal', offByOne],
  ['true false break_statement continue_statement', wrongWord],
  ['ternary_expression conditional_expression', swappedBranches],
  ['call call_expression', wrongCall],
  ['if_statement elif_clause', wrongCondition],
  ['expression_statement assignment_statement inc_statement dec_statement', lostStatement],
];

export function mutationsIn(body: Node, context: Context): Mutation[] {
  const barred = barredIn(body);
  const names = nodesIn(body, ['identifier']).map((node) => ({ ...spanOf(node), name: node.text }));
  const isAllowed = (mutation: Mutation) =>
    !barred.some((span) => contains(span, { start: mutation.at, end: mutation.at + 1 })) &&
    !names.some((use) => contains(mutation, use) && isOrphaned(use.name, mutation, context));
  return SLIPS.flatMap(([types, slip]) =>
    nodesIn(body, types.split(' ')).flatMap((node) => slip(node, context)),
  ).filter(isAllowed);
}

/** What tests do not look at, and what drives a loop, where a slip mostly hangs. */
function barredIn(body: Node): Span[] {
  const unseen = nodesIn(body, ['type', 'type_annotation', 'type_arguments', 'assert_statement']);
  const logs = nodesIn(body, ['expression_statement']).filter(
    ({ text }) => LOGGING.test(text) && !/^super\(\)\./.test(text),
  );
  const drivers = nodesIn(body, ['while_statement', 'do_statement', 'for_statement']).flatMap((loop) => {
    // Python's `for`, and Go's with `range`, always end.
    if (loop.childForFieldName('right') || childrenOf(loop)[0]?.type === 'range_clause') return [];
    const clause = childrenOf(loop).find(({ type }) => type === 'for_clause') ?? loop;
    const step = clause.childForFieldName('increment') ?? clause.childForFieldName('update');
    if (step) return [step];
    const steps = ['augmented_assignment', 'augmented_assignment_expression', 'update_expression', 'inc_statement'];
    const heads = childrenOf(loop).filter(({ type }) => !BLOCKS.includes(type));
    return [...heads, ...nodesIn(loop, [...steps, 'dec_statement', 'break_statement'])];
  });
  return [...unseen, ...logs, ...drivers].map(spanOf);
}

/** Whether only the declaration is left of a name, which a linter would point at and Go refuses. */
function isOrphaned(name: string, mutation: Mutation, { text, uses, around }: Context): boolean {
  if (name === 'self' || mutation.text.split(/[^\p{L}\p{N}_$]+/u).includes(name)) return false;
  const left = (uses.get(name) ?? []).filter((use) => !contains(mutation, spanOf(use)));
  // Go imports by a path.
  if (left.length === 0) return text.includes(`"${name}"`) || text.includes(`/${name}"`);
  const inside = left.filter((use) => contains(around, spanOf(use)));
  return (inside.length > 0 ? inside : left).every(isWritten);
}

function isWritten(use: Node): boolean {
  const isListed = /^(expression|pattern)_list$/.test(use.parent?.type ?? '');
  const node = (isListed && use.parent) || use;
  const isNamedBy = (field: string) => node.parent?.childForFieldName(field)?.id === node.id;
  const type = node.parent?.type ?? '';
  if (/parameter|pattern|import|dotted_name/.test(type)) return !isNamedBy('value');
  return (
    (isNamedBy('left') && /assign|declaration|^for|range/.test(type)) || (isNamedBy('name') && !/argument/.test(type))
  );
}
