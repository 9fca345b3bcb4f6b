import { readdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { codeOf } from './problem.ts';

/** Decodes text as editors save it: UTF-8 or UTF-16, with or without a BOM, any line ends. Line ends become LF. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, '\n');
}

/** Reads and decodes a file that a person wrote; undefined when there is none. */
export async function readTextFile(file: string): Promise<string | undefined> {
  try {
    return decodeText(await readFile(file));
  } catch (error) {
    const code = codeOf(error);
    if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'EISDIR') return undefined;
    throw error;
  }
}

/** The path of `name` in `folder`, in whatever letter case it was saved. */
export async function findFile(folder: string, name: string): Promise<string | undefined> {
  const entries = await readdir(folder);
  const found = entries.includes(name) ? name : entries.find((entry) => entry.toLowerCase() === name.toLowerCase());
  return found && path.join(folder, found);
}

/** Whether bytes are no text in any encoding that `decodeText` reads. */
export function isBinary(bytes: Uint8Array): boolean {
  return !isUtf16(bytes) && bytes.subarray(0, 8000).includes(0);
}

export function isUtf16(bytes: Uint8Array): boolean {
  return encodingOf(bytes) !== 'utf-8';
}

export function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  return 'utf-8';
}

/** Writes so that a crash leaves the old content or the new, and never a part. */
export async function writeWhole(file: string, text: string): Promise<void> {
  await writeFile(`${file}.new`, text);
  await rename(`${file}.new`, file);
}
