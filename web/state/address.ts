import { useSearchParams } from 'wouter';

/** A filter that lives in the page's URL, so that it can be shared and survives a reload. Blank means not set. */
export function useSearchParam(name: string): [string | undefined, (value: string | undefined) => void] {
  const [params, setParams] = useSearchParams();

  function set(value: string | undefined): void {
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true });
  }

  return [params.get(name) || undefined, set];
}

/** A filter with a menu. A value that the menu lacks counts as not set, or the menu would show one thing and the list another. */
export function useChoice(name: string, options: { value: string }[]): ReturnType<typeof useSearchParam> {
  const [given, set] = useSearchParam(name);
  return [options.some(({ value }) => value === given) ? given : undefined, set];
}

/** The repository that the pages are narrowed to; undefined for all that the server works on. */
export function useRepo(): string | undefined {
  return useSearchParam('repo')[0];
}

/** Makes the addresses of other pages, narrowed to the same repository as this one. */
export function useAddress(): (path: string, query?: Query) => string {
  const repo = useRepo();
  return (path, query) => withQuery(path, { repo, ...query });
}

export type Query = Record<string, string | number | boolean | undefined>;

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}
