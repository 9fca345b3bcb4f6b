import { integer, text } from 'drizzle-orm/sqlite-core';

export const serial = () => integer().primaryKey({ autoIncrement: true });
export const json = <T>() => text({ mode: 'json' }).$type<T>();
export const flag = () => integer({ mode: 'boolean' }).notNull().default(false);
export const now = () => new Date().toISOString();
export const timestamp = () => text().notNull().$defaultFn(now);
