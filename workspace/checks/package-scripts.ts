import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { decodeText } from '../../config/text-file.ts';
import { readConfined } from '../confined-file.ts';
import { confine } from '../paths.ts';

const LARGEST_MANIFEST = 2 ** 22;
const Manifest = z.object({ scripts: z.record(z.string(), z.string()) });

/** Empty when there is no readable package.json; the test command itself will then say what is wrong. */
export async function packageScripts(root: string): Promise<Record<string, string>> {
  try {
    const found = readConfined({ root, file: await confine(root, 'package.json') }, LARGEST_MANIFEST);
    return found ? Manifest.parse(parse(decodeText(found.bytes))).scripts : {};
  } catch {
    return {};
  }
}
