import { createRequire } from 'node:module';
import path from 'node:path';
import { messageOf, Problem } from '../../../config/problem.ts';

const PACKAGE = '@huggingface/transformers';
const VERSION = '4.3.2';

/** The part of the package that Burnish uses. It is an optional install, so its own types may be absent. */
interface Transformers {
  env: { cacheDir: string };
  pipeline(
    task: 'feature-extraction',
    model: string,
    options: { dtype: string; session_options: object },
  ): Promise<Extractor>;
}

export interface Extractor {
  (text: string, options: { pooling: 'mean' }): Promise<{ data: ArrayLike<number> }>;
  tokenizer: { model_max_length: number; encode(text: string): number[] };
  model: { config: { max_position_embeddings?: number } };
}

/** It goes under `home`, where `npm ci` leaves it alone. The install scripts would only fetch GPU libraries. */
export function installCommand(home: string): string {
  const folder = `'${runtimeFolder(home).replaceAll("'", "'\\''")}'`;
  return `npm install --prefix ${folder} --ignore-scripts --save-exact ${PACKAGE}@${VERSION}`;
}

export function loadTransformers(home: string): Transformers {
  const require = createRequire(import.meta.url);
  let entry: string;
  try {
    entry = require.resolve(PACKAGE, { paths: [runtimeFolder(home), import.meta.dirname] });
  } catch {
    throw new Problem('unavailable', `An onnx: embedder needs ${PACKAGE}. Install it with: ${installCommand(home)}`);
  }

  // ONNX Runtime has a client that reports usage to Microsoft. Its native code reads the real environment.
  process.env.ORT_DISABLE_TELEMETRY ??= '1';
  try {
    return require(entry);
  } catch (error) {
    const [reason] = messageOf(error).split('\n');
    throw new Problem(
      'unavailable',
      `${PACKAGE} does not load (${reason}). Delete ${runtimeFolder(home)}, then run: ${installCommand(home)}`,
      { cause: error },
    );
  }
}

function runtimeFolder(home: string): string {
  return path.resolve(home, 'onnx');
}
