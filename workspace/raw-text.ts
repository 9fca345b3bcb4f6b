// A "raw" string has one character for each byte, so that bytes in any encoding pass through untouched.

export const toRaw = (text: string): string => Buffer.from(text).toString('latin1');
export const fromRaw = (raw: string): string => Buffer.from(raw, 'latin1').toString();
