import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';

const LARGEST_ANSWER_MB = 10;
export const LARGEST_ANSWER = LARGEST_ANSWER_MB * 1024 * 1024;
export const TOO_LARGE = `its answer was over ${LARGEST_ANSWER_MB} MB`;

/** The way to one MCP server. */
export interface Link {
  transport: Transport;
  close(): Promise<void>;
}

/** Says that a link is of no more use. `fault` completes "The server failed: …". */
export type OnBreak = (fault: string) => void;
