import { z } from 'zod';
import { FleetWorker, QueueDepth } from '../fleet.ts';

export const Fleet = z.object({ items: z.array(FleetWorker), queue: z.array(QueueDepth) });
export type Fleet = z.infer<typeof Fleet>;
