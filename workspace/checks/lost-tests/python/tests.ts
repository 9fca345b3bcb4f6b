import type { Node } from 'web-tree-sitter';
import { bodyReader, type Definitions, define } from '../body.ts';
import { childrenOf, liveChildren } from '../live-code.ts';
import { scriptAsTest } from '../script.ts';
import type { Declaration } from '../test-case.ts';
import { pythonDialect } from './dialect.ts';
import { isSkipMark, markName, skipsScope, tablesOf } from './marks.ts';

/** What a function inherits from its module, its classes and its decorators. */
interface Scope {
  names: string[];
  skipped: boolean;
  /** Whether a function called `test…` is collected here. */
  collects: boolean;
  tables: Node[];
}

const COLLECTED_FILE = /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/;
const HOLDS_DEFINITIONS = /^(block|(if|try|with)_statement|(else|elif|except)_clause)$/;

/** Every function of a pytest or unittest file. One that is not collected counts as skipped, as it may have been a test. */
export function pythonTests(root: Node, file: string): Declaration[] {
  const definitions: Definitions = new Map();
  // A later function takes the place of one with the same name.
  const functions = new Map<string, { definition: Node; scope: Scope }>();
  const bases = root.descendantsOfType('class_definition').flatMap((node) => basesOf(node));

  function visitAll(block: Node, outer: Scope): void {
    const statements = liveChildren(block);
    const scope = { ...outer, skipped: outer.skipped || (!isConditional(block) && statements.some(skipsScope)) };
    for (const statement of statements) visit(statement, scope);
  }

  function visit(statement: Node, outer: Scope): void {
    const definition = statement.childForFieldName('definition') ?? statement;
    const name = definition.childForFieldName('name');
    const body = definition.childForFieldName('body');
    if (name && body && definition.type === 'function_definition') {
      define(definitions, name, definition);
      const scope = enter(outer, name.text, statement);
      functions.set(scope.names.join('.'), { definition, scope });
    } else if (name && body && definition.type === 'class_definition') {
      visitAll(body, { ...enter(outer, name.text, statement), collects: mayBeCollected(definition, bases) });
    } else if (statement.type === 'expression_statement') {
      const [assignment] = childrenOf(statement);
      if (assignment) define(definitions, assignment.childForFieldName('left'), assignment.childForFieldName('right'));
    } else if (HOLDS_DEFINITIONS.test(statement.type)) {
      visitAll(statement, outer);
    }
  }

  visitAll(root, { names: [], skipped: false, collects: COLLECTED_FILE.test(file), tables: [] });
  const readBody = bodyReader(pythonDialect, definitions);
  if (functions.size === 0) return scriptAsTest(root, pythonDialect, readBody);
  const maySkip = /skip|xfail/i.test(root.text);
  return [...functions.values()].map(({ definition, scope }) => {
    const body = readBody(definition.childForFieldName('body') ?? definition, scope.tables);
    const collected = scope.collects && scope.names.at(-1)?.startsWith('test');
    return {
      names: scope.names,
      state: collected && !scope.skipped && !body.skipsItself ? 'live' : 'skipped',
      body,
      runName: scope.names.at(-1),
      // A fixture may have parameters, and a class may have heirs.
      multiplies: childrenOf(definition.childForFieldName('parameters')).length > 0,
      isConditional: maySkip,
    };
  });
}

function enter(outer: Scope, name: string, statement: Node): Scope {
  const decorators = childrenOf(statement).filter(({ type }) => type === 'decorator');
  const marks = decorators.flatMap(childrenOf);
  return {
    names: [...outer.names, name],
    skipped: outer.skipped || marks.some(isSkipMark),
    collects: outer.collects && !marks.some((mark) => markName(mark) === 'fixture'),
    tables: [...outer.tables, ...marks.flatMap(tablesOf)],
  };
}

function isConditional(block: Node): boolean {
  return block.type !== 'module' && block.parent?.type !== 'class_definition';
}

/** Any base may be a TestCase, and a mixin's tests run in the classes that inherit them. */
function mayBeCollected(definition: Node, basesInFile: string[]): boolean {
  const name = definition.childForFieldName('name')?.text ?? '';
  return /^Test|Mixin|Base/.test(name) || basesOf(definition).length > 0 || basesInFile.includes(name);
}

function basesOf(definition: Node | null): string[] {
  const bases = childrenOf(definition?.childForFieldName('superclasses'));
  return bases.map(({ text }) => text).filter((base) => base !== 'object');
}
