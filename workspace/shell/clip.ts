/** Shortens text to about `limit` characters by cutting its middle, and says how much was cut. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  const cut = text.length - 2 * half;
  return `${text.slice(0, half)}\n[… ${cut} characters cut …]\n${text.slice(text.length - half)}`.toWellFormed();
}

/** Keeps the first and last `keep` bytes of a stream of any length. */
export function streamEnds(keep: number) {
  const head: Buffer[] = [];
  let headSize = 0;
  const tail: Buffer[] = [];
  let tailSize = 0;
  let total = 0;

  return {
    add(data: Buffer): void {
      total += data.length;
      const room = Math.min(keep - headSize, data.length);
      if (room > 0) head.push(data.subarray(0, room));
      headSize += room;
      if (room === data.length) return;

      const rest = data.subarray(room);
      tail.push(rest);
      tailSize += rest.length;
      while (tail[0] && tailSize - tail[0].length >= keep) tailSize -= tail.shift()?.length ?? 0;
    },

    get total(): number {
      return total;
    },

    text(): string {
      const cut = total - headSize - tailSize;
      const gap = cut > 0 ? [Buffer.from(`\n[… ${cut} bytes cut …]\n`)] : [];
      return Buffer.concat([...head, ...gap, ...tail]).toString();
    },
  };
}

export function oneLine(text: string, limit = 100): string {
  const flat = text.replace(/\s+/g, ' ').trim();
  return flat.length > limit ? `${flat.slice(0, limit - 1).toWellFormed()}…` : flat;
}
