import { asc, eq } from 'drizzle-orm';
import type { Database } from '../database.ts';
import { conversations, messages } from '../schema.ts';
import type { Message, ToolDefinition } from '../shapes/message.ts';

/** One agent's exchange with its model. Each request is a prefix of `messages`, so every message is stored once. */
export interface Conversation {
  readonly name: string;
  readonly messages: readonly Message[];
  has(key: string): boolean;
  /** A message whose `key` is already there is not added again, which makes the step that adds it safe to replay. */
  append(message: Message, key?: string): Promise<void>;
}

export function conversationTable(db: Database) {
  return {
    async open(runId: string, name: string, tools: ToolDefinition[]): Promise<Conversation> {
      const { id: conversationId } = db
        .insert(conversations)
        .values({ runId, name, tools })
        .onConflictDoUpdate({ target: [conversations.runId, conversations.name], set: { tools } })
        .returning({ id: conversations.id })
        .get();
      const rows = db
        .select()
        .from(messages)
        .where(eq(messages.conversationId, conversationId))
        .orderBy(asc(messages.id))
        .all();
      const bodies = rows.map((row) => row.body);
      const keys = new Set(rows.map((row) => row.key));

      return {
        name,
        messages: bodies,
        has: (key) => keys.has(key),
        async append(body, key) {
          if (key && keys.has(key)) return;
          db.insert(messages).values({ conversationId, key, body }).run();
          bodies.push(body);
          if (key) keys.add(key);
        },
      };
    },
  };
}
