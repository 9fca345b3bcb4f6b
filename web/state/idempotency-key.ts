import { useRef } from 'react';

/** Sends under one key until an answer comes, so that trying again after a lost one does nothing twice. */
export function useIdempotencyKey(): <T>(
  what: object,
  send: (headers: Record<string, string>) => Promise<T>,
) => Promise<T> {
  const last = useRef({ sent: '', key: '' });
  return async (what, send) => {
    const sent = JSON.stringify(what);
    // randomUUID is missing on a page that came over plain HTTP from another machine.
    if (sent !== last.current.sent) last.current = { sent, key: crypto.getRandomValues(new Uint32Array(4)).join('-') };
    const answer = await send({ 'idempotency-key': last.current.key });
    last.current.sent = '';
    return answer;
  };
}
