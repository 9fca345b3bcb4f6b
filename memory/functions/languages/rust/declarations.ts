import { childIn, type SyntaxNode } from '../../syntax-tree.ts';
import type { Convention, Declaration } from '../rules.ts';

const PROTOCOL_TRAITS =
  /^(Default|Display|Debug|From|Into|Clone|PartialEq|PartialOrd|Ord|Hash|Error|AsRef|Deref(Mut)?)$/;
const CONSTRUCTORS = /^(new|default|empty|with|from)(_|$)/;

/** `#[test]`, `#[tokio::test]` and their kin. */
const TEST_ATTRIBUTE = /^#\[(\w+::)*(test|bench|rstest|test_case|quickcheck|proptest|\w+_test)[(\]]/;
/** `cfg(test)` and `cfg(all(unix, test))`. Under `any` or `not`, the code is also built without tests. */
const TEST_BUILD = /^#!?\[cfg\((test\)|all\(([^()]*,|\w+\([^()]*\),)*test[,)])/;

export function declarationOf(node: SyntaxNode, isInsideFunction: boolean): Declaration | undefined {
  const isClosure = node.type === 'closure_expression';
  const holder = isClosure && node.field === 'value' ? node.parent : node;
  if (!holder || (isClosure && !/^(let_declaration|const_item|static_item)$/.test(holder.type))) return undefined;
  const name =
    node.type === 'impl_item'
      ? typeName(childIn(node, 'type'))
      : (childIn(holder, 'name') ?? childIn(holder, 'pattern'))?.text;
  if (!name) return undefined;

  const owner = holder.parent?.parent;
  return {
    name,
    start: (attributesOf(holder).at(-1) ?? holder).start,
    end: holder.end,
    isMember: owner?.type === 'impl_item' || owner?.type === 'trait_item',
    visibility: !isInsideFunction && isPublic(holder, owner) ? 'exported' : 'private',
  };
}

export function conventionOf(node: SyntaxNode, name: string): Convention | undefined {
  if (PROTOCOL_TRAITS.test(typeName(childIn(node.parent?.parent, 'trait')) ?? '')) return 'protocol';
  const buildsStruct = childIn(node, 'body')?.children.at(-1)?.type === 'struct_expression';
  return buildsStruct && CONSTRUCTORS.test(name) ? 'constructor' : undefined;
}

export function isTest(node: SyntaxNode): boolean {
  for (let item: SyntaxNode | undefined = node; item; item = item.parent) {
    const attributes = [...attributesOf(item), ...innerAttributesOf(item)].map(({ text }) => text.replace(/\s/g, ''));
    if (attributes.some((text) => TEST_ATTRIBUTE.test(text) || TEST_BUILD.test(text))) return true;
  }
  return false;
}

/** A method of a trait has no `pub` of its own. */
function isPublic(item: SyntaxNode, owner: SyntaxNode | undefined): boolean {
  if (childIn(owner, 'trait')) return true;
  const marked = owner?.type === 'trait_item' ? owner : item;
  return marked.children.some((child) => child.type === 'visibility_modifier');
}

/** The grammar puts them beside the item. The nearest comes first. */
function attributesOf(item: SyntaxNode): SyntaxNode[] {
  const attributes: SyntaxNode[] = [];
  for (let node = item.previous; node?.type === 'attribute_item'; node = node.previous) attributes.push(node);
  return attributes;
}

function innerAttributesOf({ children }: SyntaxNode): SyntaxNode[] {
  const firstItem = children.findIndex((child) => child.type !== 'inner_attribute_item');
  return children.slice(0, firstItem);
}

/** `Cart`, of `&mut shop::Cart<T>`. */
function typeName(type: SyntaxNode | undefined): string | undefined {
  let inner = type;
  while (inner?.children[0]) inner = childIn(inner, 'name') ?? childIn(inner, 'type') ?? inner.children[0];
  return inner?.text;
}
