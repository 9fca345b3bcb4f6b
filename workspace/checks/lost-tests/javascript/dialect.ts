import type { Node } from 'web-tree-sitter';
import { childrenOf, isAlways, isConstant } from '../live-code.ts';
import type { Dialect } from '../scan.ts';
import { chainOf, type Link } from './chain.ts';

const LIBRARY = /^(expect|assert)$/;
/** What is imported by name from node:assert. */
const BARE_ASSERTION = /^(ok|(not)?(deep)?(strict)?equal|throws|rejects|doesNot(Throw|Reject|Match))$/i;
const NAMED_AS_ASSERTION = /^(assert|expect)[A-Z_]|^should$/;
const FAILURE = /^(fail|unreachable)$/;

export const javascriptDialect: Dialect = {
  calledName(node) {
    if (node.type === 'new_expression') return node.childForFieldName('constructor')?.text;
    if (node.type === 'jsx_opening_element' || node.type === 'jsx_self_closing_element') {
      return node.childForFieldName('name')?.text;
    }
    if (node.type !== 'call_expression') return undefined;
    const chain = chainOf(node);
    return chain[0]?.name === 'console' || libraryPart(chain).length > 0 ? undefined : chain.at(-1)?.name;
  },

  assertionKind(node) {
    if (node.type === 'throw_statement') return 'failure';
    if (node.type !== 'call_expression' && node.type !== 'member_expression') return undefined;
    if (isInnerLink(node)) return undefined;
    const chain = chainOf(node);
    // `console.assert` only prints.
    if (chain[0]?.name === 'console') return undefined;
    if (chain.some(({ name }) => FAILURE.test(name))) return 'failure';
    if (chain.some(({ name }) => NAMED_AS_ASSERTION.test(name))) return 'real';
    const links = libraryPart(chain);
    const operands = links.flatMap(({ calls }) => calls.flat());
    const lacksMatcher = links.length === 1 && links[0]?.name === 'expect';
    if (operands.length === 0 || lacksMatcher) return undefined;
    // In `request(app).get('/').expect(200)`, what is checked comes before the library's name.
    const hasOtherSubject = chain.slice(0, -links.length).some(({ calls }) => calls.length > 0);
    return holdsAlways(operands) && !hasOtherSubject ? 'constant' : 'real';
  },

  isSkip(statement) {
    const [call] = /^(expression|return)_statement$/.test(statement.type) ? childrenOf(statement) : [];
    const chain = call?.type === 'call_expression' ? chainOf(call) : [];
    const { name, calls } = chain.at(-1) ?? { name: '', calls: [] };
    // `t.skip()` takes a reason or a condition. The `skip` of a query or a reader is a method of the code under test.
    const onContext = chain.length === 1 || /^(t|this|ctx|context|test)$/.test(chain[0]?.name ?? '');
    if (chain.length > 2 || !onContext || !/^(skip|todo|fixme)$/.test(name)) return false;
    const first = calls[0]?.[0];
    return !first || /string/.test(first.type) || isAlways(first);
  },
};

/** The chain from `expect` or `assert` on, which may follow a name as in `t.assert.ok(x)`. */
function libraryPart(chain: Link[]): Link[] {
  if (chain.length === 1 && BARE_ASSERTION.test(chain[0]?.name ?? '')) return chain;
  const start = chain.findIndex(({ name }) => LIBRARY.test(name));
  return start === -1 ? [] : chain.slice(start);
}

function isInnerLink(node: Node): boolean {
  const { parent } = node;
  const inner = parent?.childForFieldName(parent.type === 'call_expression' ? 'function' : 'object');
  return inner?.id === node.id;
}

function holdsAlways(operands: Node[]): boolean {
  const [left, right] = operands;
  const comparedToItself = left !== undefined && left.text === right?.text;
  const orTrue = left?.childForFieldName('operator')?.text === '||' && childrenOf(left).some(isAlways);
  return comparedToItself || orTrue || operands.every(isConstant);
}
