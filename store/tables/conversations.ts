import { and, asc, eq, lte, sql } from 'drizzle-orm';
import type { Message, ToolDefinition } from '../../shapes/message.ts';
import { atomically, type Database } from '../database.ts';
import { conversations, messages } from '../schema.ts';

export interface StoredConversation {
  id: number;
  /** The tools that it began with. */
  tools: ToolDefinition[];
  messages: Message[];
  keys: string[];
}

/** Every message is stored once, and `requestOf` gives what any request held. */
export function conversationTable(db: Database) {
  const insert = db
    .insert(messages)
    .values({
      conversationId: sql.placeholder('conversationId'),
      key: sql.placeholder('key'),
      body: sql.placeholder('body'),
    })
    .prepare();

  const find = (runId: string, name: string, key: string) =>
    db
      .select({ conversationId: conversations.id, tools: conversations.tools, messageId: messages.id })
      .from(conversations)
      .innerJoin(messages, eq(messages.conversationId, conversations.id))
      .where(and(eq(conversations.runId, runId), eq(conversations.name, name), eq(messages.key, key)))
      .get();

  const named = db
    .select({ id: conversations.id })
    .from(conversations)
    .where(and(eq(conversations.runId, sql.placeholder('runId')), eq(conversations.name, sql.placeholder('name'))))
    .prepare();

  return {
    idOf: (runId: string, name: string): number | undefined => named.get({ runId, name })?.id,

    holds: async (runId: string, name: string, key: string): Promise<boolean> => find(runId, name, key) !== undefined,

    /** Starts `to` as `from` started, up to the message whose key is `through`. Does nothing if `to` exists. */
    copy: async (runId: string, { from, to, through }: { from: string; to: string; through: string }) =>
      atomically(db, () => {
        const source = find(runId, from, through);
        if (!source) throw new Error(`The conversation ${from} of run ${runId} has no message "${through}".`);
        const [made] = db
          .insert(conversations)
          .values({ runId, name: to, tools: source.tools })
          .onConflictDoNothing()
          .returning({ conversationId: conversations.id })
          .all();
        if (!made) return;
        const isOpening = and(eq(messages.conversationId, source.conversationId), lte(messages.id, source.messageId));
        for (const { key, body } of db.select().from(messages).where(isOpening).orderBy(asc(messages.id)).all()) {
          insert.run({ ...made, key, body });
        }
      }),

    async open(runId: string, name: string, tools: ToolDefinition[]): Promise<StoredConversation> {
      const conversation = db
        .insert(conversations)
        .values({ runId, name, tools })
        .onConflictDoUpdate({ target: [conversations.runId, conversations.name], set: { name } })
        .returning({ id: conversations.id, tools: conversations.tools })
        .get();
      const rows = db
        .select({ key: messages.key, body: messages.body })
        .from(messages)
        .where(eq(messages.conversationId, conversation.id))
        .orderBy(asc(messages.id))
        .all();
      return { ...conversation, messages: rows.map(({ body }) => body), keys: rows.flatMap(({ key }) => key ?? []) };
    },

    async append(conversationId: number, body: Message, key: string | null): Promise<void> {
      insert.run({ conversationId, key, body });
    },
  };
}
