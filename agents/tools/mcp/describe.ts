// What the Coder reads of other servers' tools and results.
import type { CallToolResult, Tool as RemoteTool } from '@modelcontextprotocol/sdk/types.js';
import { scoreByWords } from '../../../memory/recall/shared-words.ts';
import { clip, oneLine } from '../../../workspace/shell/clip.ts';
import { bullets, joinParagraphs } from '../../prompt.ts';

export interface Offer extends RemoteTool {
  server: string;
}

const MOST_SCHEMAS = 3;
const MOST_NAMES = 60;

/** The tools that match `query` best, in full, and the others that match by name. With no match, all by name. */
export function describeOffers(offers: Offer[], query = ''): string {
  const named = offers.filter(({ name }) => name === query.trim());
  const matches = named.length > 0 ? named : ranked(offers, query);
  if (matches.length === 0) {
    const lead = query.trim() ? 'Nothing matches those words. These are the tools' : 'The tools';
    return offers.length > 0 ? listNames(lead, offers) : '';
  }
  const others = matches.slice(MOST_SCHEMAS);
  return joinParagraphs(
    ...matches.slice(0, MOST_SCHEMAS).map(describeOffer),
    others.length > 0 && listNames('Other matches', others),
  );
}

export function describeOffer({ server, name, description = '', inputSchema }: Offer): string {
  const { $schema: _, ...schema } = inputSchema;
  return [`server: ${server}, tool: ${name}`, clip(description.trim(), 2000), `arguments: ${JSON.stringify(schema)}`]
    .filter(Boolean)
    .join('\n');
}

function ranked(offers: Offer[], query: string): Offer[] {
  const worded = offers.map(({ name, description = '' }) => ({ text: name, background: description }));
  // The second leaves the description out, so that a word of the name counts double.
  const [byAll = [], byName = []] = [1, 0].map((weight) => scoreByWords(worded, query, weight));
  return offers
    .map((offer, i) => ({ offer, score: (byAll[i] ?? 0) + (byName[i] ?? 0) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ offer }) => offer);
}

function listNames(lead: string, offers: Offer[]): string {
  const lines = offers
    .slice(0, MOST_NAMES)
    .map(({ server, name, description = '' }) => `${name} (${server}) ${oneLine(description)}`.trim());
  const more = offers.length - lines.length;
  if (more > 0) lines.push(`… and ${more} more. Narrow them with query or server.`);
  return `${lead}. Give a name as query to see its arguments.\n${bullets(lines)}`;
}

export function describeAnswer({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((block) => {
    if (block.type === 'text') return block.text;
    if (block.type === 'resource_link') return `${block.name}: ${block.uri}`;
    if (block.type !== 'resource') return `[${block.mimeType} content, which cannot be shown.]`;
    return 'text' in block.resource ? block.resource.text : `[${block.resource.uri} is binary, and cannot be shown.]`;
  });
  const hasText = content.some((block) => block.type === 'text' && block.text.trim());
  return joinParagraphs(...parts, !hasText && structuredContent && JSON.stringify(structuredContent)) || '(no output)';
}
