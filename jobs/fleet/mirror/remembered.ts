const MOST_KEPT = 200;

/** Keeps what was made for each key while its stamp stays the same. With no stamp nothing is kept, and nor is a failure. */
export function remembered<Value>() {
  const kept = new Map<string, { stamp: string; value: Promise<Value> }>();
  return (key: string, stamp: string | undefined, make: () => Promise<Value>): Promise<Value> => {
    const known = kept.get(key);
    if (known && known.stamp === stamp) return known.value;
    const value = make();
    kept.delete(key);
    if (stamp === undefined) return value;

    kept.set(key, { stamp, value });
    const [oldest = key] = kept.keys();
    if (kept.size > MOST_KEPT) kept.delete(oldest);
    value.catch(() => kept.get(key)?.value === value && kept.delete(key));
    return value;
  };
}

/** A stamp for what may change without a sign. */
export const thisMinute = (): string => String(Math.floor(Date.now() / 60_000));
