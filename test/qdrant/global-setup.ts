// Gives the tests a server: the one at QDRANT_TEST_URL, or else server.py.
import type { TestProject } from 'vitest/node';
import { startServer } from './start-server.ts';

declare module 'vitest' {
  interface ProvidedContext {
    qdrantUrl: string;
    /** Empty for a server that wants none. */
    qdrantKey: string;
  }
}

export default async function setup(project: TestProject) {
  const { QDRANT_TEST_URL: url, QDRANT_TEST_API_KEY: key = '' } = process.env;
  const server = url ? { url, key, stop: undefined } : await startServer(project.config.root);
  project.provide('qdrantUrl', server.url);
  project.provide('qdrantKey', server.key);
  return server.stop;
}
