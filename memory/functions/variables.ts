import type { LanguageRules } from './languages/rules.ts';
import { isStraight, type NormalNode, type NormalTree, type Variable } from './normal-tree.ts';

/** How a function can refer to itself. */
export interface OwnNames {
  /** The names that stand for it as they are. */
  bare: string[];
  /** The name that stands for it after `this.` or a receiver. */
  member: string | undefined;
}

/** One scope for the whole function: it errs only where a variable shadows an outer name that is also used. */
export function bindVariables(tree: NormalTree, ownNames: OwnNames, rules: LanguageRules): void {
  const variables = new Map<string, Variable>();
  const [root] = tree;
  const names = tree.filter((node) => node.role === 'name' || (node.role === 'function' && node !== root && node.text));
  for (const name of names) {
    const isDeclaration = name.role === 'function' || rules.declaringFields[name.parent?.kind ?? ''] === name.field;
    if (isDeclaration && !variables.has(name.text)) variables.set(name.text, { declaration: name, mentions: 0 });
  }
  for (const name of ownNames.bare) {
    if (!variables.has(name)) variables.set(name, { declaration: root, mentions: 0 });
  }
  for (const name of names) {
    name.variable = variables.get(name.text);
    if (name.variable) name.variable.mentions++;
    else if (name.kind === 'identifier' && rules.ownMembers?.test(name.text)) name.role = 'member';
  }
}

/** Gives each call the name of its callee, unless that is a name that a copy may change. */
export function nameCalls(tree: NormalTree, ownNames: OwnNames, rules: LanguageRules): void {
  for (const node of tree) {
    const callee = node.role === 'call' ? node.children[0] : undefined;
    if (callee?.role !== 'member' && (callee?.role !== 'name' || callee.variable)) continue;
    if (callee.text === ownNames.member && isRecursion(node, tree, rules)) callee.text = '';
    node.text = callee.text;
  }
}

/** A call to a namesake may also be to another object's method, to the parent's or to an overload. */
function isRecursion({ children: [callee, ...values] }: NormalNode, tree: NormalTree, rules: LanguageRules): boolean {
  // Recursion needs a way to end.
  if (isStraight(tree)) return false;
  const parameters = tree[0].children.filter((child) => child.field === 'parameters');
  const object = callee?.children[0];
  if (!object) return callee?.role === 'member' && values.length === parameters.length;
  if (object.role === 'self') return object.text !== 'super';
  return rules.hasReceiver === true && object.variable !== undefined && object.variable.declaration === parameters[0];
}
