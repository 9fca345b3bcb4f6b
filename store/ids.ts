import { randomInt } from 'node:crypto';

/** Lower case, for branch names on any file system, and without the letters that pass for digits. */
const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';

export function newId(): string {
  return Array.from({ length: 10 }, () => ALPHABET.charAt(randomInt(ALPHABET.length))).join('');
}
