import { and, eq, gt, ne } from 'drizzle-orm';
import { atomically, type Database } from '../../database.ts';
import { vectorReceipts as receipts } from '../../schema.ts';

type Receipt = typeof receipts.$inferSelect;

export type ReceiptTable = ReturnType<typeof receiptTable>;

export function receiptTable(db: Database) {
  return {
    after: async (id: number, { place, epoch }: Pick<Receipt, 'place' | 'epoch'>): Promise<Receipt[]> =>
      db
        .select()
        .from(receipts)
        .where(and(gt(receipts.id, id), eq(receipts.place, place), eq(receipts.epoch, epoch)))
        .all(),

    /** Those of the place's other epochs go. */
    add: async (receipt: Omit<Receipt, 'id'>) =>
      atomically(db, () => {
        db.delete(receipts)
          .where(and(eq(receipts.place, receipt.place), ne(receipts.epoch, receipt.epoch)))
          .run();
        db.insert(receipts).values(receipt).run();
      }),
  };
}
