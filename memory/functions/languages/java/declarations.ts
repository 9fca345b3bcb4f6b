import { childIn, type SyntaxNode } from '../../syntax-tree.ts';
import type { Convention, Declaration } from '../rules.ts';

const GENERATED_METHODS = /^(equals|canEqual|hashCode|toString)$/;
/** JUnit, TestNG, jqwik and JMH, with the methods that set tests up. */
const TEST_ANNOTATION =
  /@([\w.]+\.)?((?!\w*For)\w*Test|Test(Factory|Template)|Theory|Nested|DataProvider|Benchmark|(Before|After)(Each|All|Class|Method|Suite))\b|@(Before|After)\b(?!\s*\()/;

export function declarationOf(node: SyntaxNode): Declaration | undefined {
  const named = namedBy(node);
  const name = childIn(named, 'name')?.text;
  const isAbstract = node.type === 'method_declaration' && !childIn(node, 'body');
  if (!named || !name || isAbstract) return undefined;

  const holder = (named.type === 'variable_declarator' && named.parent) || named;
  const isTopLevel = holder.parent?.type === 'program';
  const modifiers = modifiersOf(holder).replace(/"(\\.|[^"\\])*"/g, '');
  const isPublicByDefault = holder.parent?.type === 'interface_body' || holder.type === 'enum_constant';
  const isPublic = isPublicByDefault ? !/\bprivate\b/.test(modifiers) : /\bpublic\b/.test(modifiers);
  const reach = isTopLevel ? 'exported' : 'inherited';
  return {
    name,
    start: holder.start,
    end: holder.end,
    isMember: holder.type !== 'local_variable_declaration',
    visibility: isPublic ? reach : 'private',
  };
}

export function conventionOf(node: SyntaxNode, name: string): Convention | undefined {
  if (node.type.endsWith('constructor_declaration')) return 'constructor';
  if (GENERATED_METHODS.test(name)) return 'generated';
  return name === 'clone' ? 'protocol' : undefined;
}

export function isTest(node: SyntaxNode): boolean {
  for (let outer: SyntaxNode | undefined = node; outer; outer = outer.parent) {
    if (TEST_ANNOTATION.test(modifiersOf(outer))) return true;
  }
  return false;
}

/** The node that has the name. A lambda or an anonymous class takes that of the variable that holds it. */
function namedBy(node: SyntaxNode): SyntaxNode | undefined {
  const value = node.type.endsWith('_body') ? node.parent : node;
  if (value?.type !== 'lambda_expression' && value?.type !== 'object_creation_expression') return value;
  return value.parent?.type === 'variable_declarator' ? value.parent : undefined;
}

function modifiersOf({ children: [first] }: SyntaxNode): string {
  return first?.type === 'modifiers' ? first.text : '';
}
