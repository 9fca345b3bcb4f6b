import {
  type Delivery,
  Dispatcher,
  type HttpRequest,
  type HttpResponse,
  loadConfig,
  SecretCache,
} from '../src/index.ts';

export const EVENT = { id: 'e1', topic: 'order.paid', data: { total: 5 } };
export const SHOP = { id: 'shop', url: 'https://shop.example/hook', topics: ['order.*'] };
export const RETRY = { attempts: 3, baseMs: 1000, maxMs: 60_000 };

/** Its time moves only when it sleeps, or when `time` is set. */
export function fakeClock() {
  const clock = {
    time: 0,
    sleeps: [] as number[],
    now: () => clock.time,
    async sleep(ms: number) {
      clock.sleeps.push(ms);
      clock.time += ms;
    },
  };
  return clock;
}

/** Gives the answers in turn, and then 200. */
export function receiver(...answers: (number | HttpResponse | Error)[]) {
  const requests: HttpRequest[] = [];
  async function transport(request: HttpRequest): Promise<HttpResponse> {
    requests.push(request);
    const answer = answers.shift() ?? 200;
    if (answer instanceof Error) throw answer;
    return typeof answer === 'number' ? { status: answer } : answer;
  }
  return { requests, transport };
}

export function dispatcherWith({ transport } = receiver(), env: Record<string, string> = {}): Dispatcher {
  const clock = fakeClock();
  const secrets = new SecretCache(async (id) => `secret of ${id}`, 60_000, clock);
  return new Dispatcher({ config: loadConfig(env), transport, clock, secrets });
}

export function aDelivery(fields: Partial<Delivery> = {}): Delivery {
  const about = { eventId: EVENT.id, topic: EVENT.topic, subscriptionId: SHOP.id };
  return { ...about, ok: true, attempts: 1, startedAt: 0, tookMs: 100, ...fields };
}

/** Lets every promise that can settle do so. */
export function settle(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
