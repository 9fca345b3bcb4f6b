/** The keys of one section of an INI file, as Python reads it: an indented line continues the value above. */
export function iniSection(source: string | undefined, name: string): Map<string, string> | undefined {
  const lines = source?.split('\n') ?? [];
  const start = lines.findIndex((line) => line.trim() === `[${name}]`);
  if (start === -1) return undefined;
  const values = new Map<string, string>();
  let key = '';
  for (const line of lines.slice(start + 1)) {
    if (line.startsWith('[')) break;
    if (/^\s*([#;]|$)/.test(line)) continue;
    const [, newKey, value = ''] = /^([\w.-]+)\s*[=:](.*)$/.exec(line) ?? [];
    key = newKey ?? key;
    values.set(key, newKey ? value.trim() : `${values.get(key)}\n${line.trim()}`);
  }
  return values;
}
