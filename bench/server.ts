// A real `burnish serve` for the benchmarks that read from it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { BURNISH } from './support.ts';

export const TOKEN = 'token-of-the-benchmarks';

export interface BenchServer {
  url: string;
  /** The link that signs in. */
  dashboard: string;
  stop(): Promise<void>;
}

export async function serve(home: string, roots: string[]): Promise<BenchServer> {
  const args = [...BURNISH.slice(1), 'serve', '--json', '--no-nightly', '--port', '0'];
  const child = spawn(process.execPath, [...args, ...roots.flatMap((root) => ['--repo', root])], {
    env: { PATH: process.env.PATH, BURNISH_HOME: home, BURNISH_TOKEN: TOKEN },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  process.on('exit', () => child.kill('SIGKILL'));
  const [announcement] = await once(child.stdout, 'data');
  const { url, dashboard } = JSON.parse(announcement) as Omit<BenchServer, 'stop'>;
  return {
    url,
    dashboard,
    async stop() {
      child.kill('SIGINT');
      await once(child, 'exit');
    },
  };
}
