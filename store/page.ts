import { and, type Column, desc, inArray, lt, type SQL } from 'drizzle-orm';

export interface PageQuery {
  repositoryIds: number[];
  limit: number;
  /** The `nextCursor` of the page before. */
  cursor?: string;
}

export interface Page<T> {
  items: T[];
  nextCursor: string | null;
}

/** The rows of the query's repositories from its cursor on. Pages run newest first, so new rows never shift them. */
function fromCursor(
  { repositoryIds, cursor }: PageQuery,
  columns: { repositoryId: Column; seq: Column },
): SQL | undefined {
  const start = cursor === undefined ? Number.MAX_SAFE_INTEGER : Number(cursor);
  return and(inArray(columns.repositoryId, repositoryIds), lt(columns.seq, start));
}

/** Takes rows fetched with a limit one higher than the page's: the extra row tells that more follow. */
export function toPage<Row extends { seq: number }>(rows: Row[], { limit }: PageQuery): Page<Omit<Row, 'seq'>> {
  const shown = rows.slice(0, limit);
  return {
    items: shown.map(({ seq: _, ...item }) => item),
    nextCursor: rows.length > limit ? String(shown.at(-1)?.seq) : null,
  };
}

interface Selection<Row> {
  where(condition: SQL | undefined): { orderBy(order: SQL): { limit(count: number): { all(): Row[] } } };
}

interface Paging {
  table: { repositoryId: Column; seq: Column };
  query: PageQuery;
  only?: SQL;
}

/** One page of what `selection` takes from `table`, narrowed by `only`. */
export function readPage<Row extends { seq: number }>(
  selection: Selection<Row>,
  paging: Paging,
): Page<Omit<Row, 'seq'>> {
  return toPage(rowsForPage(selection, paging), paging.query);
}

/** The rows that `toPage` takes, for a page that draws on several tables. */
export function rowsForPage<Row>(selection: Selection<Row>, { table, query, only }: Paging): Row[] {
  const newest = selection.where(and(fromCursor(query, table), only)).orderBy(desc(table.seq));
  return newest.limit(query.limit + 1).all();
}
