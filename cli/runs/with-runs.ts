import type { Runs, ServerOptions } from './runs.ts';

/** With a server, nothing here is opened: no data folder, settings or model. */
export async function withRuns<T>(options: ServerOptions, work: (runs: Runs) => Promise<T>): Promise<T> {
  const url = (options.server ?? process.env.BURNISH_SERVER)?.trim();
  if (url) {
    const { remoteRuns } = await import('./remote.ts');
    return work(remoteRuns(url, options));
  }
  const [{ withHost }, { localRuns }] = await Promise.all([import('../host.ts'), import('./local.ts')]);
  return withHost((host) => work(localRuns(host, options)));
}
