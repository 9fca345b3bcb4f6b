import type { Node } from 'web-tree-sitter';
import { bodyReader, type Definitions, define } from '../body.ts';
import { liveChildren, loopedOver } from '../live-code.ts';
import { scriptAsTest } from '../script.ts';
import type { Declaration } from '../test-case.ts';
import { javascriptDialect } from './dialect.ts';
import { type TestCall, testCallOf } from './test-call.ts';

/** What a test inherits from the code around it. */
interface Scope {
  names: string[];
  skipped: boolean;
  focused: boolean;
  isConditional: boolean;
  tables: Node[];
}

const BRANCH_OR_FUNCTION =
  /^(if_statement|ternary_expression|binary_expression|try_statement|function_declaration|variable_declarator)$/;

interface Found {
  call: TestCall;
  scope: Scope;
}

/** The tests of a vitest, jest, node:test or mocha file. */
export function javascriptTests(root: Node): Declaration[] {
  const { found, definitions } = walk(root);
  const readBody = bodyReader(javascriptDialect, definitions);
  if (found.length === 0) return scriptAsTest(root, javascriptDialect, readBody);
  const hasFocus = found.some(({ scope }) => scope.focused);
  // A hook or a helper can skip any test of its file.
  const skipsAsItRuns = /(?<!\b(it|test|describe))\.(skip|todo)\(/.test(root.text);
  return found.flatMap(({ call, scope }): Declaration | [] => {
    if (call.kind === 'suite') return [];
    const body = readBody(call.body ?? call.title, scope.tables);
    const skipped = scope.skipped || body.skipsItself || (hasFocus && !scope.focused);
    const running = call.kind === 'test' ? 'live' : 'unsure';
    return {
      names: scope.names,
      state: skipped ? 'skipped' : running,
      body,
      runName: hasFixedTitle(call) ? scope.names.at(-1)?.trim() : undefined,
      multiplies: scope.tables.length > 0,
      isConditional: scope.isConditional || skipsAsItRuns || body.own.calls.has('skip'),
    };
  });
}

function hasFixedTitle({ kind, title, tables }: TestCall): boolean {
  const isFilledIn = /\\[^"'`]|\$\{|\n/.test(title.text) || (tables.length > 0 && /[%$]/.test(title.text));
  return kind === 'test' && /string/.test(title.type) && !isFilledIn;
}

function walk(root: Node): { found: Found[]; definitions: Definitions } {
  const found: Found[] = [];
  const definitions: Definitions = new Map();
  const pending = [
    { node: root, scope: { names: [], skipped: false, focused: false, isConditional: false, tables: [] } as Scope },
  ];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node } = next;
    if (node.type === 'variable_declarator')
      define(definitions, node.childForFieldName('name'), node.childForFieldName('value'));
    if (/^(function|class)_declaration$/.test(node.type)) define(definitions, node.childForFieldName('name'), node);

    const call = testCallOf(node);
    const scope = call ? enter(next.scope, call) : within(next.scope, node);
    if (call) found.push({ call, scope });
    if (call?.kind === 'test') continue;
    for (const child of liveChildren(node).reverse()) pending.push({ node: child, scope });
  }
  return { found, definitions };
}

function enter(scope: Scope, call: TestCall): Scope {
  const title = /string/.test(call.title.type) ? call.title.text.slice(1, -1) : call.title.text;
  return {
    names: [...scope.names, title.replace(/\\(["'`])/g, '$1')],
    skipped: scope.skipped || call.skipped,
    focused: scope.focused || call.focused,
    isConditional: scope.isConditional || call.isConditional,
    tables: [...scope.tables, ...call.tables],
  };
}

/** Tests that are declared in a loop have what it runs over as their table. */
function within(scope: Scope, node: Node): Scope {
  if (BRANCH_OR_FUNCTION.test(node.type)) return { ...scope, isConditional: true };
  const table = loopedOver(node);
  return table ? { ...scope, tables: [...scope.tables, table] } : scope;
}
