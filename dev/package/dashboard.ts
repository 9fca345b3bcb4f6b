import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { build } from 'vite';

/** Builds web/ into dist/web, and gives the files that went into it. */
export async function buildDashboard(): Promise<string[]> {
  // Vite takes React's development build whenever this says anything else.
  process.env.NODE_ENV = 'production';
  const results = [await build({ root: 'web', logLevel: 'warn' })].flat();
  compressFilesIn('dist/web/assets');
  const outputs = results.flatMap((result) => ('output' in result ? result.output : []));
  const modules = outputs.flatMap((output) => (output.type === 'chunk' ? output.moduleIds : []));
  return modules.filter((id) => !id.startsWith('\0'));
}

/** Compressing once, here, spares every first visit the wait. Browsers ask for Brotli only over HTTPS or loopback. */
function compressFilesIn(folder: string): void {
  for (const name of readdirSync(folder)) {
    const file = path.join(folder, name);
    const content = readFileSync(file);
    writeFileSync(`${file}.br`, brotliCompressSync(content));
    writeFileSync(`${file}.gz`, gzipSync(content, { level: 9 }));
  }
}
