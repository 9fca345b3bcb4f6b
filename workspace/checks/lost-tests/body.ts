import { createHash } from 'node:crypto';
import type { Node } from 'web-tree-sitter';
import { onceEach } from '../../../config/once-each.ts';
import { statementsOf, unconditional, untilReturn } from './live-code.ts';
import { type Dialect, type Scan, scan, type Vocabulary } from './scan.ts';

/** A piece of a file, or all its definitions of one name. It is read once, however many tests reach it. */
export interface Part extends Vocabulary, Pick<Scan, 'names' | 'asserts' | 'assertsSurely' | 'hasRows'> {
  /** Calls to functions that are defined elsewhere, and so might assert. */
  outsideCalls: Set<string>;
  /** Those of its names that its file defines. */
  uses: string[];
  /** Equal for parts with the same literals. */
  digest: string;
}

/** What a test does. Code that can never run is left out. */
export interface Body {
  /** Its own tokens, without layout, comments or the style of quotes. */
  code: string;
  own: Vocabulary;
  /** Itself, its table of cases, and the helpers and constants that it uses from its file. */
  reach: Part[];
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
  if (!name || !value) return;
  const values = definitions.get(name.text) ?? [];
  values.push(value);
  definitions.set(name.text, values);
}

export function reaches({ reach }: Body, kind: 'calls' | 'literals' | 'names' | 'outsideCalls', word: string): boolean {
  return reach.some((part) => part[kind].has(word));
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
  const holdsFunction = onceEach((nodes: Node[]) => nodes.some((node) => FUNCTION.test(node.type)));
  const partOf = (merged: Scan[]): Part => {
    const union = (kind: 'calls' | 'literals' | 'names') => new Set(merged.flatMap((each) => [...each[kind]]));
    const [calls, literals, names] = [union('calls'), union('literals'), union('names')];
    return {
      calls,
      literals,
      names,
      outsideCalls: new Set([...calls].filter((name) => !holdsFunction(definitions.get(name) ?? []))),
      uses: [...names].filter((name) => definitions.has(name)),
      digest: createHash('sha1')
        .update([...literals].join('\0'))
        .digest('base64'),
      asserts: merged.some((each) => each.asserts),
      assertsSurely: merged.some((each) => each.assertsSurely),
      hasRows: merged.some((each) => each.hasRows),
    };
  };
  const partOfScan = onceEach((scanned: Scan) => partOf([scanned]));
  const partOfDefinitions = onceEach((nodes: Node[]) => partOf(nodes.map(scanOnce)));

  const reachOf = (nodes: Node[]): Part[] => {
    const reached = new Set(nodes.map(scanOnce).map(partOfScan));
    // A Set's iterator also visits what is added on the way.
    for (const { uses } of reached)
      for (const name of uses) reached.add(partOfDefinitions(definitions.get(name) ?? []));
    return [...reached];
  };

  return (body: Node, declaredTables: Node[]): Body => {
    const own = scanOnce(body);
    const tables = [...declaredTables, ...own.tables];
    const all = reachOf([body, ...tables]);
    const statements = statementsOf(body);
    const live = untilReturn(statements);
    return {
      code: own.tokens.join(' '),
      own: { calls: own.calls, literals: own.literals },
      reach: all,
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
