/** Cuts each list to `most`. `omitted` says how many each that was cut has lost, and is missing if none was. */
export function abridge<Lists extends Record<string, unknown[]>>(
  lists: Lists,
  most: number,
): { kept: Lists; omitted?: Record<string, number> } {
  const entries = Object.entries(lists);
  const losses = entries.flatMap(([name, { length }]) => (length > most ? [[name, length - most]] : []));
  const kept = Object.fromEntries(entries.map(([name, list]) => [name, list.slice(0, most)])) as Lists;
  return { kept, ...(losses.length > 0 && { omitted: Object.fromEntries(losses) }) };
}
