import { SizeChanged } from '../../memory/embedders/models/size.ts';
import { type Memory, type MemoryOptions, openMemory } from '../../memory/memory.ts';

/** Opens the memory without a word to the embedders, so that a night with nothing new sends them nothing. */
export async function withQuietMemory<T>(options: MemoryOptions, work: (memory: Memory) => Promise<T>): Promise<T> {
  try {
    return await work(await openMemory({ ...options, trustsLastSize: true }));
  } catch (error) {
    if (!(error instanceof SizeChanged)) throw error;
    return work(await openMemory(options));
  }
}
