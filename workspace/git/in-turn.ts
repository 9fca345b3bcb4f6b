export type InTurn = <T>(work: () => Promise<T>) => Promise<T>;

/** A queue in this process: each piece of work starts when the one before it has ended, however that was. */
export function createTurns(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
