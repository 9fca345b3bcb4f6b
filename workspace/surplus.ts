/** What `items` holds beyond `others`, counting repeats. */
export function surplus<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const available = new Map<string, number>();
  for (const key of others.map(keyOf)) available.set(key, (available.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const left = available.get(keyOf(item)) ?? 0;
    available.set(keyOf(item), left - 1);
    return left <= 0;
  });
}
