import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { decodeText } from '../../config/text-file.ts';
import { confine } from '../paths.ts';

const Manifest = z.object({ scripts: z.record(z.string(), z.string()) });

/** Empty when there is no readable package.json; the test command itself will then say what is wrong. */
export async function packageScripts(root: string): Promise<Record<string, string>> {
  try {
    const file = path.join(root, await confine(root, 'package.json'));
    return (await stat(file)).isFile() ? Manifest.parse(parse(decodeText(await readFile(file)))).scripts : {};
  } catch {
    return {};
  }
}
