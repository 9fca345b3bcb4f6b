import type { Language, Node, TreeCursor } from 'web-tree-sitter';
import type { Role } from './languages/rules.ts';

/** A named node of the grammar, as a plain object. Every look at a tree-sitter node is a call into WebAssembly. */
export interface SyntaxNode {
  type: string;
  /** The field of its parent that holds it, or ''. */
  field: string;
  /** The source of a leaf, the operator of an operation, or ''. */
  text: string;
  start: number;
  end: number;
  parent: SyntaxNode | undefined;
  previous: SyntaxNode | undefined;
  children: SyntaxNode[];
}

export interface SyntaxTree {
  root: SyntaxNode;
  comments: SyntaxNode[];
}

type Roles = ReadonlyMap<string, Role>;

/** Read as text, whatever the grammar finds inside them. */
const LEAVES = new Set<Role | undefined>(['name', 'literal', 'modifier']);

export function childIn(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.field === field);
}

/**
 * Copies a tree in one pass, without its types and punctuation, and with its comments set aside.
 * `offset` is where the parsed text starts in `source`.
 */
export function readSyntaxTree(parsed: Node, source: string, roles: Roles, offset = 0): SyntaxTree {
  const cursor = parsed.walk();
  try {
    return copyTree({ cursor, source, offset }, kindsOf(parsed.tree.language, roles));
  } finally {
    cursor.delete();
  }
}

interface Position {
  cursor: TreeCursor;
  source: string;
  offset: number;
}

/** All that follows from a node's type id, so that one call into WebAssembly tells it. */
interface Kind {
  type: string;
  role: Role | undefined;
  isNamed: boolean;
}

const ERROR: Kind = { type: 'ERROR', role: undefined, isNamed: true };
const kindsByGrammar = new WeakMap<Language, Kind[]>();

function kindsOf(grammar: Language, roles: Roles): Kind[] {
  const kinds =
    kindsByGrammar.get(grammar) ??
    grammar.types.map((type, id) => ({ type, role: roles.get(type), isNamed: grammar.nodeTypeIsNamed(id) }));
  kindsByGrammar.set(grammar, kinds);
  return kinds;
}

/** A loop and not a recursion, because generated code nests deeper than the call stack allows. */
function copyTree(position: Position, kinds: Kind[]): SyntaxTree {
  const { cursor, source } = position;
  const root = nodeAt(position, cursor.nodeType, undefined);
  const comments: SyntaxNode[] = [];
  const parentRoles: (Role | undefined)[] = [];
  let parent = cursor.gotoFirstChild() ? root : undefined;

  while (parent) {
    const { type, role, isNamed } = kinds[cursor.nodeTypeId] ?? ERROR;
    if (!isNamed) {
      const parentRole = parentRoles.at(-1);
      if (parentRole === 'operation') parent.text += type;
      if (parentRole === 'tokens') parent.children.push(withText(nodeAt(position, 'token', parent), source));
    } else if (role === 'comment') {
      comments.push(withText(nodeAt(position, type, undefined), source));
    } else if (role !== 'type') {
      const node = nodeAt(position, type, parent);
      parent.children.push(node);
      if (!LEAVES.has(role) && cursor.gotoFirstChild()) {
        parent = node;
        parentRoles.push(role);
        continue;
      }
      withText(node, source);
    }

    while (parent && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      parent = parent.parent;
      parentRoles.pop();
    }
  }
  return { root, comments };
}

function nodeAt({ cursor, offset }: Position, type: string, parent: SyntaxNode | undefined): SyntaxNode {
  return {
    type,
    field: cursor.currentFieldName ?? '',
    text: '',
    start: offset + cursor.startIndex,
    end: offset + cursor.endIndex,
    parent,
    previous: parent?.children.at(-1),
    children: [],
  };
}

function withText(node: SyntaxNode, source: string): SyntaxNode {
  node.text = source.slice(node.start, node.end);
  return node;
}
