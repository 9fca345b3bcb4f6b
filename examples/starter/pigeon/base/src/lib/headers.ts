/** The value of a header, whatever the case of its name. */
export function headerOf(headers: Record<string, string> | undefined, name: string): string | undefined {
  const wanted = name.toLowerCase();
  for (const [key, value] of Object.entries(headers ?? {})) {
    if (key.toLowerCase() === wanted) return value.trim();
  }
  return undefined;
}
