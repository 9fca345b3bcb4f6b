import type { Node, TreeCursor } from 'web-tree-sitter';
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

/** Copies a tree in one pass, without its types and punctuation, and with its comments set aside. */
export function readSyntaxTree(parsed: Node, source: string, roles: Roles): SyntaxTree {
  const cursor = parsed.walk();
  try {
    return copyTree(cursor, source, roles);
  } finally {
    cursor.delete();
  }
}

/** A loop and not a recursion, because generated code nests deeper than the call stack allows. */
function copyTree(cursor: TreeCursor, source: string, roles: Roles): SyntaxTree {
  const root = nodeAt(cursor, cursor.nodeType, undefined);
  const comments: SyntaxNode[] = [];
  let parent = cursor.gotoFirstChild() ? root : undefined;

  while (parent) {
    if (cursor.nodeIsNamed) {
      const type = cursor.nodeType;
      const role = roles.get(type);
      if (role === 'comment') {
        comments.push(withText(nodeAt(cursor, type, undefined), source));
      } else if (role !== 'type') {
        const node = nodeAt(cursor, type, parent);
        parent.children.push(node);
        if (!LEAVES.has(role) && cursor.gotoFirstChild()) {
          parent = node;
          continue;
        }
        withText(node, source);
      }
    } else if (roles.get(parent.type) === 'operation') {
      parent.text += cursor.nodeType;
    } else if (roles.get(parent.type) === 'tokens') {
      parent.children.push(withText(nodeAt(cursor, 'token', parent), source));
    }

    while (parent && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      parent = parent.parent;
    }
  }
  return { root, comments };
}

function nodeAt(cursor: TreeCursor, type: string, parent: SyntaxNode | undefined): SyntaxNode {
  return {
    type,
    field: cursor.currentFieldName ?? '',
    text: '',
    start: cursor.startIndex,
    end: cursor.endIndex,
    parent,
    previous: parent?.children.at(-1),
    children: [],
  };
}

function withText(node: SyntaxNode, source: string): SyntaxNode {
  node.text = source.slice(node.start, node.end);
  return node;
}
