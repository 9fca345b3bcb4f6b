/** A piece of one file as the index holds it. It names no path, because one blob can stand at many. */
export interface Chunk {
  symbol: string;
  container?: string;
  startLine: number;
  endLine: number;
  exported: boolean;
  /** Too small to count as a duplicate. */
  trivial: boolean;
  /** Tells whether the text has changed. */
  digest: string;
}
