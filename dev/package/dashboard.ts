import { build } from 'vite';

/** Builds web/ into dist/web, and gives the files that went into it. */
export async function buildDashboard(): Promise<string[]> {
  // Vite takes React's development build whenever this says anything else.
  process.env.NODE_ENV = 'production';
  const results = [await build({ root: 'web', logLevel: 'warn' })].flat();
  const outputs = results.flatMap((result) => ('output' in result ? result.output : []));
  const modules = outputs.flatMap((output) => (output.type === 'chunk' ? output.moduleIds : []));
  return modules.filter((id) => !id.startsWith('\0'));
}
