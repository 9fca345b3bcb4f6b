/** Whether a topic such as `order.paid` fits a pattern, in which `*` stands for exactly one segment. */
export function matchesTopic(pattern: string, topic: string): boolean {
  const wanted = pattern.split('.');
  const actual = topic.split('.');
  return wanted.length === actual.length && wanted.every((part, i) => part === '*' || part === actual[i]);
}
