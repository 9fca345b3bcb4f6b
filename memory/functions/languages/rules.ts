import type { SyntaxNode } from '../syntax-tree.ts';

/** What a type of node means, in the terms that all languages share. Most types need no role. */
export type Role =
  // Left out of the normalised tree:
  | 'comment'
  | 'type' // never read at all, like everything below it
  | 'modifier' // may describe a declaration, but says nothing of what the code does
  // Replaced by their children:
  | 'wrapper'
  | 'block' // its children are statements
  // Leaves:
  | 'name'
  | 'self'
  | 'literal'
  // The rest:
  | 'tokens' // unparsed, so its punctuation is kept, as children of the type `token`
  | 'function'
  | 'container' // a class or an object, which may hold methods
  | 'call' // the callee is its first child
  | 'member' // the object is its first child
  | 'assignment' // the target is its first child, and the value its last
  | 'operation' // told apart by its operator
  | 'branch' // the condition is its first child
  | 'loop'
  | 'return'
  | 'throw';

/** A function that custom dictates, which looks alike in types that have nothing else in common. */
export type Convention =
  | 'constructor' // fills in a new object
  | 'protocol' // such as `toString`: boilerplate while it is short
  | 'generated'; // such as `equals`: a line for each field, however many

/** How a function or a container got its name. */
export interface Declaration {
  name: string;
  /** Where the declaration starts and ends, with `export` and decorators. */
  start: number;
  end: number;
  /** A member is reached through its owner, so the bare name in its body means something else. */
  isMember: boolean;
  /** The owner, where the syntax names it but does not nest in it, as in `Cart.prototype.add = ...`. */
  owner?: string;
  /** `inherited` leaves the answer to the owner, or at the top of a file to `exportedNames`. */
  visibility: 'exported' | 'private' | 'inherited';
}

/**
 * All that is known about one language, in the node types and field names of its tree-sitter grammar.
 * A function is expected to have the fields `name`, `parameters` and `body`; `synonyms` can supply `parameters`.
 */
export interface LanguageRules {
  roles: ReadonlyMap<string, Role>;
  /** Node types, field names and operators that are another spelling of the same thing. */
  synonyms: ReadonlyMap<string, string>;
  /** Restates a node in the form that an equivalent spelling has. */
  rewrites: Readonly<Record<string, (node: SyntaxNode) => SyntaxNode>>;
  /** Restates a function, listed or nested, as its `parameters` and `body` alone. */
  plainFunction?(node: SyntaxNode): SyntaxNode;
  /** The field that holds a property's name, by node type. Such a name is never a variable. */
  propertyFields: Readonly<Record<string, string>>;
  /** The field in which a name declares a variable, by normalised kind; '' for children that have no field. */
  declaringFields: Readonly<Record<string, string>>;
  /** Whether a method's first parameter is its object. */
  hasReceiver?: boolean;
  /** The undeclared names that are members of `this`, where the language lets it go unwritten. */
  ownMembers?: RegExp;
  /** Whether it takes many small functions with long signatures to say little. */
  isVerbose?: boolean;
  /** Calls that only hand a value over in another form, which a getter or a builder may make and stay trivial. */
  conversions?: RegExp;
  /** Asked of each function and container. Undefined when it is anonymous. */
  declarationOf(node: SyntaxNode, isInsideFunction: boolean): Declaration | undefined;
  conventionOf(functionNode: SyntaxNode, name: string): Convention | undefined;
  isTest?(functionNode: SyntaxNode): boolean;
  /** The top-level names that are exported apart from their declarations. */
  exportedNames?(root: SyntaxNode): ReadonlySet<string>;
  docstringOf?(functionNode: SyntaxNode): SyntaxNode | undefined;
}

/** Turns lists of node types, separated by white space, into a table of roles. */
export function roleTable(typesByRole: Partial<Record<Role, string>>): ReadonlyMap<string, Role> {
  const roles = new Map<string, Role>();
  for (const [role, types] of Object.entries(typesByRole)) {
    for (const type of types.trim().split(/\s+/)) roles.set(type, role as Role);
  }
  return roles;
}
