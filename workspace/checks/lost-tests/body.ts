import type { Node } from 'web-tree-sitter';
import { statementsOf, unconditional, untilReturn } from './live-code.ts';
import { type Dialect, type Scan, scan, type Vocabulary } from './scan.ts';

/** What a test does. Code that can never run is left out. */
export interface Body {
  /** Its own tokens, without layout, comments or the style of quotes. */
  code: string;
  own: Vocabulary;
  /** With its table of cases, and the helpers and constants that it uses from its file. */
  reach: Vocabulary;
  /** Every variable and function that is named within its reach. */
  names: Set<string>;
  /** Calls to functions that are defined elsewhere, and so might assert. */
  outsideCalls: Set<string>;
  asserts: boolean;
  /** It has an assertion that no condition can pass by. */
  assertsSurely: boolean;
  /** It has an assertion whose failure is caught and dropped. */
  swallows: boolean;
  /** It runs once for each of several cases. */
  tableDriven: boolean;
  /** Its cases are imported or read from a file, and so cannot be searched. */
  tableIsElsewhere: boolean;
  skipsItself: boolean;
  returnsEarly: boolean;
}

/** The functions and constants of a file, by name alone. Mixing up scopes can only make a test look more complete. */
export type Definitions = Map<string, Node[]>;

const FUNCTION = /function|method|func_literal/;

export function define(definitions: Definitions, name: Node | null, value: Node | null): void {
  if (name && value) definitions.set(name.text, [...(definitions.get(name.text) ?? []), value]);
}

export type BodyReader = ReturnType<typeof bodyReader>;

/** Makes a reader for the tests of one file. `tables` are the expressions that give a test its cases. */
export function bodyReader(dialect: Dialect, definitions: Definitions) {
  const scans = new Map<number, Scan>();
  const scanOnce = (node: Node) => {
    const scanned = scans.get(node.id) ?? scan(node, dialect);
    scans.set(node.id, scanned);
    return scanned;
  };
  const isLocalFunction = (name: string) => definitions.get(name)?.some((node) => FUNCTION.test(node.type));

  const reachOf = (nodes: Node[]): Scan[] => {
    const reached = new Set(nodes.map(scanOnce));
    // A Set's iterator also visits what is added on the way.
    for (const { names } of reached) {
      const used = [...names].flatMap((name) => definitions.get(name) ?? []);
      for (const definition of used) reached.add(scanOnce(definition));
    }
    return [...reached];
  };

  return (body: Node, declaredTables: Node[]): Body => {
    const own = scanOnce(body);
    const tables = [...declaredTables, ...own.tables];
    const all = reachOf([body, ...tables]);
    const calls = new Set(all.flatMap((part) => [...part.calls]));
    const statements = statementsOf(body);
    const live = untilReturn(statements);
    return {
      code: own.tokens.join(' '),
      own: { calls: own.calls, literals: own.literals },
      reach: { calls, literals: new Set(all.flatMap((part) => [...part.literals])) },
      names: new Set(all.flatMap((part) => [...part.names])),
      outsideCalls: new Set([...calls].filter((name) => !isLocalFunction(name))),
      asserts: all.some((part) => part.asserts),
      assertsSurely: own.assertsSurely || (!own.mayBail && all.some((part) => part.assertsSurely)),
      swallows: own.swallows,
      tableDriven: tables.length > 0,
      tableIsElsewhere: tables.length > 0 && !reachOf(tables).some((part) => part.hasRows),
      skipsItself: live.some((statement) => dialect.isSkip(unconditional(statement))),
      returnsEarly: live.length < statements.length,
    };
  };
}
