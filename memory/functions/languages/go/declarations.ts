import { childIn, type SyntaxNode } from '../../syntax-tree.ts';
import { childrenIn } from '../restate.ts';
import type { Convention, Declaration } from '../rules.ts';

const HOLDERS = new Set(['var_spec', 'short_var_declaration', 'assignment_statement']);
const PROTOCOL_METHODS = /^(String|GoString|Error|Unwrap|Is|Len|Less|Swap)$/;

export function declarationOf(node: SyntaxNode, isInsideFunction: boolean): Declaration | undefined {
  const held = node.type === 'func_literal' ? heldAs(node) : { name: childIn(node, 'name')?.text, holder: node };
  if (!held?.name || held.name === '_' || !childIn(node, 'body')) return undefined;

  const receiver = childIn(node, 'receiver')?.children[0];
  const isField = held.holder.type === 'keyed_element';
  const isExported = !isInsideFunction && !isField && /^\p{Lu}/u.test(held.name);
  return {
    name: held.name,
    start: held.holder.start,
    end: held.holder.end,
    isMember: receiver !== undefined || isField,
    owner: typeName(childIn(receiver, 'type')),
    visibility: isExported ? 'exported' : 'private',
  };
}

export function conventionOf(node: SyntaxNode, name: string): Convention | undefined {
  if (node.type === 'method_declaration' && PROTOCOL_METHODS.test(name)) return 'protocol';
  const statements = childIn(node, 'body')?.children[0]?.children ?? [];
  return /^new/i.test(name) && statements.some(buildsStruct) ? 'constructor' : undefined;
}

/** The variable or the field of a struct that holds a closure. */
function heldAs({ parent: values, start }: SyntaxNode): { name: string | undefined; holder: SyntaxNode } | undefined {
  const holder = values?.parent;
  if (!values || !holder) return undefined;
  if (holder.type === 'keyed_element') {
    const key = childIn(holder, 'key')?.children[0];
    return { name: key?.type === 'identifier' ? key.text : key?.text.slice(1, -1), holder };
  }
  if (values.type !== 'expression_list' || !HOLDERS.has(holder.type)) return undefined;

  const targets = childIn(holder, 'left')?.children ?? childrenIn(holder, 'name');
  const target = targets[values.children.findIndex((value) => value.start === start)];
  return {
    name: (childIn(target, 'field') ?? target)?.text,
    holder: holder.parent?.type === 'var_declaration' ? holder.parent : holder,
  };
}

/** `Cart`, of `*Cart[T]`. */
function typeName(type: SyntaxNode | undefined): string | undefined {
  let inner = type;
  while (inner?.children[0]) inner = inner.children[0];
  return inner?.text;
}

function buildsStruct(statement: SyntaxNode): boolean {
  const value = statement.children.at(-1)?.children[0];
  return (childIn(value, 'operand') ?? value)?.type === 'composite_literal';
}
