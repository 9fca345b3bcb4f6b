import { childIn, type SyntaxNode } from '../../syntax-tree.ts';
import { inField, leaf, restated } from '../restate.ts';

const FAILS = /^(panic|unreachable|todo|unimplemented|bail|ensure|(debug_)?assert(_eq|_ne)?)$/;
/** The variable in `"{total:.2}"`. Doubled braces are text. */
const PLACEHOLDER = /\{\{|\{([a-zA-Z_]\w*)(?=[:}])/g;
const LAYOUT = /^([,;()[\]{}&]|mut)$/;

export function macroAsCall(node: SyntaxNode): SyntaxNode {
  const path = childIn(node, 'macro');
  const tokens = node.children.at(-1);
  if (!path || !tokens) return node;
  const name = (childIn(path, 'name') ?? path).text;
  const values = inField('arguments', tokens);
  if (FAILS.test(name)) return restated(node, 'throw_statement', [values]);
  // The `!` keeps `vec!` apart from a variable called `vec`.
  return restated(node, 'call_expression', [inField('function', leaf(path, 'identifier', `${name}!`)), values]);
}

/**
 * The grammar reads what a macro is given as bare tokens. This finds the fields, paths, calls and bindings among them,
 * so that they are told from variables as in other code. Operators stay leaves between their operands.
 */
export function tokensAsExpressions(node: SyntaxNode): SyntaxNode {
  const parts: SyntaxNode[] = [];
  for (const token of node.children) {
    const joined = join(parts, token);
    if (joined) parts.push(joined);
    else parts.push(...withPlaceholders(token));
  }
  const meaningful = parts.filter((part) => part.type !== 'token' || !LAYOUT.test(part.text));
  const children = meaningful.map((part) => (part.type === 'token' ? leaf(part, 'unary_expression', part.text) : part));
  return restated(node, 'arguments', children);
}

/** The expression that `token` completes, whose earlier parts are taken off the end of `parts`. */
function join(parts: SyntaxNode[], token: SyntaxNode): SyntaxNode | undefined {
  const last = parts.at(-1);
  if (!last) return undefined;
  const before = parts.at(-2);
  const mark = last.type === 'token' ? last.text : '';
  const isName = token.type === 'identifier' || token.type === 'integer_literal';

  if (before && (mark === '.' || mark === '::') && (isName || /^\w+$/.test(token.text))) {
    parts.length -= 2;
    const [type, field] = mark === '.' ? ['field_expression', 'value'] : ['scoped_identifier', 'path'];
    return { ...token, type, children: [inField(field, before)] };
  }
  if (token.children[0]?.text === '(' && /^(identifier|field_expression|scoped_identifier)$/.test(last.type)) {
    parts.length -= 1;
    return restated(last, 'call_expression', [inField('function', last), inField('arguments', token)]);
  }
  if (token.type === 'token' && /^[:=]$/.test(token.text) && last.type === 'identifier' && isListMark(before)) {
    parts.length -= 1;
    return leaf(last, 'field_initializer', last.text);
  }
  if (token.type === 'identifier' && isBinding(token, mark)) return restated(token, 'tuple_pattern', [token]);
  return undefined;
}

function isListMark(part: SyntaxNode | undefined): boolean {
  return part?.type === 'token' && /^[,{]$/.test(part.text);
}

/** After `let` or `for`, or after the bar that opens a closure. */
function isBinding(name: SyntaxNode, mark: string): boolean {
  const opensClosure = mark === '|' && /^([,(=]|move)$/.test(name.previous?.previous?.text ?? '');
  return (
    opensClosure || mark === 'let' || mark === 'for' || (mark === 'mut' && name.previous?.previous?.text === 'let')
  );
}

/** `"{total}"` as `"{}", total`. */
function withPlaceholders(token: SyntaxNode): SyntaxNode[] {
  if (token.type !== 'string_literal') return [token];
  const variables: SyntaxNode[] = [];
  const text = token.text.replace(PLACEHOLDER, (match, name?: string) => {
    if (name) variables.push(leaf(token, 'identifier', name));
    return name ? '{' : match;
  });
  return [{ ...token, text }, ...variables];
}
