import { readdirSync, readFileSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { codeOf, Problem } from './problem.ts';

/** Decodes text as editors save it: UTF-8, or what a BOM names, with any line ends. Line ends become LF. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes).replace(/\r\n?/g, '\n');
}

/** Reads and decodes a file that a person wrote; undefined when there is none. */
export async function readTextFile(file: string): Promise<string | undefined> {
  return textOrNothing(() => readFile(file));
}

async function textOrNothing(read: () => Uint8Array | Promise<Uint8Array>): Promise<string | undefined> {
  try {
    return decodeText(await read());
  } catch (error) {
    const code = codeOf(error);
    if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'EISDIR') return undefined;
    throw error;
  }
}

/** `readTextFile`, for a file in which a stray NUL would change what a line means. */
export async function readSettingsText(file: string): Promise<string | undefined> {
  // Each request reads these small files, and a busy server would make it wait a turn for each system call.
  const text = await textOrNothing(() => readFileSync(file));
  const fault = text && nulIn(text, path.basename(file));
  if (fault) throw new Problem('invalid', fault);
  return text;
}

/** Text that a person wrote, less any NUL, of which `warning` then tells. */
export function decodeWithoutNul(bytes: Uint8Array, name: string): { text: string; warning?: string } {
  const text = decodeText(bytes);
  const fault = nulIn(text, name);
  return fault ? { text: text.replaceAll('\0', ''), warning: `${fault} Until then it may be misread.` } : { text };
}

function nulIn(text: string, name: string): string | undefined {
  const at = text.indexOf('\0');
  if (at === -1) return undefined;
  const line = text.slice(0, at).split('\n').length;
  return `${name} has a NUL byte on line ${line}. Remove it, or if the file is UTF-16 with no BOM, save it as UTF-8.`;
}

/** The path of `name` in `folder`, in whatever letter case it was saved. */
export async function findFile(folder: string, name: string): Promise<string | undefined> {
  const entries = readdirSync(folder);
  const found = entries.includes(name) ? name : entries.find((entry) => entry.toLowerCase() === name.toLowerCase());
  return found && path.join(folder, found);
}

/** Whether bytes are no text in any encoding that `decodeText` reads. */
export function isBinary(bytes: Uint8Array): boolean {
  return !isUtf16(bytes) && bytes.subarray(0, 8000).includes(0);
}

export function isUtf16(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes)?.startsWith('utf-16') ?? false;
}

/** A file's text with its BOM and line ends, and the way back to its bytes. `plain` is for a file that is not UTF-16. */
export function decodeForEditing(bytes: Buffer, plain: 'utf8' | 'latin1' = 'utf8') {
  const isWide = isUtf16(bytes) && bytes.length % 2 === 0;
  const encoding = isWide ? 'utf16le' : plain;
  const inOrder = (part: Buffer) =>
    isWide && getBOMEncoding(bytes) === 'utf-16be' ? Buffer.from(part).swap16() : part;
  return { text: inOrder(bytes).toString(encoding), encode: (text: string) => inOrder(Buffer.from(text, encoding)) };
}

/** Writes so that a crash leaves the old content or the new, and never a part. */
export async function writeWhole(file: string, text: string): Promise<void> {
  await writeFile(`${file}.new`, text);
  await rename(`${file}.new`, file);
}
