import { randomUUID } from 'node:crypto';
import { expect, inject, onTestFinished, vi } from 'vitest';
import { qdrantVectors } from '../../memory/vectors/qdrant/qdrant.ts';
import { openStore } from '../../store/store.ts';
import { scratch } from '../support/repository.ts';
import { faultsOf, type SentRequest } from './openapi.ts';

const realFetch = fetch;

export const isSearch = ({ path }: SentRequest) => path.endsWith('/points/query/batch');

/**
 * The server, for one test. When the test ends, the store's requests are checked against the OpenAPI document,
 * and the collections of the spaces that start with `prefix` are dropped.
 */
export function watchedServer() {
  const options = { url: inject('qdrantUrl'), apiKey: inject('qdrantKey') };
  const base = new URL(options.url).href.replace(/\/+$/, '');
  const prefix = `test-${randomUUID().slice(0, 8)}-`;
  const sent: SentRequest[] = [];
  let bytes = 0;
  let pending: { isIt: (request: SentRequest) => boolean; act: () => Promise<unknown> } | undefined;

  const spy = vi.spyOn(globalThis, 'fetch').mockImplementation(async (url, init) => {
    const path = new URL(String(url)).href.slice(base.length);
    const request = { method: init?.method ?? 'GET', path, body: String(init?.body ?? '') };
    sent.push(request);
    if (pending?.isIt(request)) {
      const { act } = pending;
      pending = undefined;
      await act();
    }
    const response = await realFetch(url, init);
    bytes += request.body.length + (await response.clone().arrayBuffer()).byteLength;
    return response;
  });

  /** A request that goes around the store. */
  function send(method: string, path: string, body?: object): Promise<Response> {
    const headers = { 'content-type': 'application/json', ...(options.apiKey && { 'api-key': options.apiKey }) };
    return realFetch(base + path, { method, headers, body: JSON.stringify(body) });
  }

  async function wipe(): Promise<void> {
    const listing = await send('GET', '/collections');
    const { result } = (await listing.json()) as { result: { collections: { name: string }[] } };
    for (const { name } of result.collections) {
      if (name.startsWith(`burnish-${prefix}`)) await send('DELETE', `/collections/${name}`);
    }
  }

  onTestFinished(async () => {
    spy.mockRestore();
    await wipe();
    expect(sent.flatMap((request) => faultsOf?.(request) ?? [])).toEqual([]);
    expect(pending, 'the request that the test waited for was never sent').toBeUndefined();
  });

  return {
    options,
    prefix,
    sent,
    send,
    wipe,

    /** A new data folder. Each store that it opens stands for a process of that machine. */
    async machine() {
      const store = await openStore(scratch());
      onTestFinished(() => store.close());
      return (tenant: string) => qdrantVectors({ ...options, tenant, receipts: store.cache.receipts });
    },

    /** The bytes that go to the server and back during `work`. */
    async trafficOf(work: () => Promise<unknown>): Promise<number> {
      const before = bytes;
      await work();
      return bytes - before;
    },

    /** Holds back the next such request until `act` is done, as another process or a fault might. */
    before(isIt: (request: SentRequest) => boolean, act: () => Promise<unknown>): void {
      pending = { isIt, act };
    },
  };
}
