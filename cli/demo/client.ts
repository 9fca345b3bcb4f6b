export type Client = ReturnType<typeof clientOf>;

/** The demo's side of the HTTP API. A call with a body is a POST. */
export function clientOf(url: string, token: string) {
  async function text(route: string, body?: object): Promise<string> {
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch(url + route, { headers, ...(body && { method: 'POST', body: JSON.stringify(body) }) });
    if (!response.ok) throw new Error(`${route} answered ${response.status}: ${await response.text()}`);
    return response.text();
  }

  return { text, json: async <T>(route: string, body?: object): Promise<T> => JSON.parse(await text(route, body)) };
}
