import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);
const root = path.dirname(require.resolve('#package'));

export const VERSION: string = require('#package').version;

/** The path of a file that ships with Burnish, the same from the source tree and from `dist/`. */
export function packageFile(...parts: string[]): string {
  return path.join(root, ...parts);
}
