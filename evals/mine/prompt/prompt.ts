export function withInterface(request: string, names: string[]): string {
  if (names.length === 0) return request;
  return `${request}\n\nThe tests that will judge this use:\n${names.map((name) => `- ${name}`).join('\n')}`;
}
