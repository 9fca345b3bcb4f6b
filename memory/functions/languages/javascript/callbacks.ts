import { childIn, type SyntaxNode } from '../../syntax-tree.ts';

const TEST_FUNCTIONS =
  /^([xf]?(it|test|describe)|suite|context|specify|bench|setup|teardown|(before|after)(Each|All)?|(do)?[mM]ock|vi|jest)$/;
/** The last links of a chain say which callback it is. */
const MOST_LINKS = 3;

/**
 * A name such as `app.get('/orders')` for a callback that a statement registers. Tests get none, and nor does a
 * wrapper around a whole module, such as `define(function () {})`.
 */
export function callbackName(callback: SyntaxNode): string | undefined {
  const call = callback.parent?.type === 'arguments' ? callback.parent.parent : undefined;
  if (call?.type !== 'call_expression' || childIn(callback, 'body')?.type !== 'statement_block') return undefined;

  const links = linksOf(call);
  const [first] = links;
  if (!first || links.some(({ name }) => TEST_FUNCTIONS.test(name))) return undefined;
  if (links.length === 1 && !first.label) return undefined;
  const shown = links.slice(-MOST_LINKS);
  return shown.map(({ name, label }) => (label === undefined ? name : `${name}(${label})`)).join('.');
}

/** A name in a chain of properties. If it is called, `label` is the string that it is first given, or ''. */
interface Link {
  name: string;
  label: string | undefined;
}

function linksOf(call: SyntaxNode): Link[] {
  const links: Link[] = [];
  let label: string | undefined;
  for (let node: SyntaxNode | undefined = call; node; node = childIn(node, 'function') ?? childIn(node, 'object')) {
    if (node.type === 'call_expression') {
      const first = childIn(node, 'arguments')?.children[0];
      label = first?.type === 'string' ? `'${first.text.slice(1, -1)}'` : '';
      continue;
    }
    const name = (childIn(node, 'property') ?? node).text;
    if (name) links.push({ name, label });
    label = undefined;
  }
  return links.reverse();
}
