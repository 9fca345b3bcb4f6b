import type { LanguageRules, Role } from './languages/rules.ts';
import type { SyntaxNode } from './syntax-tree.ts';

/** A node of a function, without what a copy is free to change: types, layout, brackets and the names of variables. */
export interface NormalNode {
  kind: string;
  role: Role | undefined;
  field: string;
  /** A name, a property, an operator or a literal's value; for a call, the name of what it calls. */
  text: string;
  isStatement: boolean;
  /** Set on a name that the function itself declares, whose text then means nothing. */
  variable: Variable | undefined;
  parent: NormalNode | undefined;
  children: NormalNode[];
}

export interface Variable {
  /** Its first declaration; the function itself, for the function's own name. */
  declaration: NormalNode;
  mentions: number;
}

/** The root comes first, and every node before its children. */
export type NormalTree = [NormalNode, ...NormalNode[]];

/** A node of the syntax tree, and the place that it will take in the normalised one. */
interface Placement {
  syntax: SyntaxNode;
  parent: NormalNode;
  field: string;
  isStatement: boolean;
}

/** `ownNames` are the names by which the function can call itself. */
export function normalise(functionNode: SyntaxNode, ownNames: string[], rules: LanguageRules): NormalTree {
  const root = createNode('function', 'function', undefined);
  const tree: NormalTree = [root];
  const pending: Placement[] = [];
  placeChildren(functionNode, root, pending, rules);

  for (let place = pending.pop(); place; place = pending.pop()) {
    const syntax = rules.rewrites[place.syntax.type]?.(place.syntax) ?? place.syntax;
    const role = rules.roles.get(syntax.type);
    if (role === 'modifier') continue;
    // The body of an `if` is a statement even without braces. Grammars agree on this suffix.
    place.isStatement ||= syntax.type.endsWith('_statement');
    if (role === 'wrapper' || role === 'block') {
      const { parent, field } = place;
      const isStatement = place.isStatement || role === 'block';
      for (const child of syntax.children.toReversed()) pending.push({ syntax: child, parent, field, isStatement });
      continue;
    }

    const kind = role === 'function' ? role : (rules.synonyms.get(syntax.type) ?? syntax.type);
    const node = createNode(kind, role, place);
    node.text = role === 'operation' ? (rules.synonyms.get(syntax.text) ?? syntax.text) : unquoted(syntax.text);
    tree.push(node);
    placeChildren(syntax, node, pending, rules);
  }

  bindVariables(tree, ownNames, rules);
  nameCalls(tree);
  return tree;
}

function createNode(kind: string, role: Role | undefined, place: Placement | undefined): NormalNode {
  const node: NormalNode = {
    kind,
    role,
    field: place?.field ?? '',
    text: '',
    isStatement: place?.isStatement ?? false,
    variable: undefined,
    parent: place?.parent,
    children: [],
  };
  place?.parent.children.push(node);
  return node;
}

function placeChildren(syntax: SyntaxNode, parent: NormalNode, pending: Placement[], rules: LanguageRules): void {
  const nameField = parent.role === 'function' ? 'name' : rules.propertyFields[syntax.type];
  for (const child of syntax.children.toReversed()) {
    if (child.field === nameField && child.text !== '') {
      parent.text = unquoted(child.text);
      continue;
    }
    const isImplicitReturn =
      parent.role === 'function' && child.field === 'body' && rules.roles.get(child.type) !== 'block';
    const field = rules.synonyms.get(child.field) ?? child.field;
    pending.push({ syntax: isImplicitReturn ? returning(child) : child, parent, field, isStatement: isImplicitReturn });
  }
}

/** A formatter may change the quotes. */
function unquoted(text: string): string {
  return text.startsWith('"') || text.startsWith("'") ? text.slice(1, -1) : text;
}

/** `() => x` as `() => { return x }`. */
function returning(value: SyntaxNode): SyntaxNode {
  return { ...value, type: 'return_statement', text: '', children: [{ ...value, field: '' }] };
}

/** One scope for the whole function: it errs only where a variable shadows an outer name that is also used. */
function bindVariables(tree: NormalTree, ownNames: string[], rules: LanguageRules): void {
  const variables = new Map<string, Variable>();
  const [root] = tree;
  const names = tree.filter((node) => node.role === 'name' || (node.role === 'function' && node !== root && node.text));
  for (const name of names) {
    const isDeclaration = name.role === 'function' || rules.declaringFields[name.parent?.kind ?? ''] === name.field;
    if (isDeclaration && !variables.has(name.text)) variables.set(name.text, { declaration: name, mentions: 0 });
  }
  for (const name of ownNames) {
    if (!variables.has(name)) variables.set(name, { declaration: root, mentions: 0 });
  }
  for (const name of names) {
    name.variable = variables.get(name.text);
    if (name.variable) name.variable.mentions++;
  }
}

function nameCalls(tree: NormalTree): void {
  for (const node of tree) {
    const callee = node.role === 'call' ? node.children[0] : undefined;
    if (callee?.role === 'member' || (callee?.role === 'name' && !callee.variable)) node.text = callee.text;
  }
}
