import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** A network between the browser and `api`, which a test can break. `link` is the dashboard's link through it. */
export async function proxyTo(api) {
  const link = new URL(api.dashboard);
  const target = { host: link.hostname, port: Number(link.port) };
  const sockets = new Set();
  const state = { isCut: false };

  const server = createServer((browser) => {
    if (state.isCut) return browser.destroy();
    const upstream = connect(target);
    for (const [from, to] of [
      [browser, upstream],
      [upstream, browser],
    ]) {
      sockets.add(from);
      from.on('error', () => to.destroy()).on('close', () => sockets.delete(from));
      from.pipe(to);
    }
  });
  await once(server.listen(0, link.hostname), 'listening');
  link.port = server.address().port;

  /** Destroys every connection, and each new one until `mend`. */
  function cut() {
    state.isCut = true;
    for (const socket of sockets) socket.destroy();
  }

  onTestFinished(() => {
    cut();
    server.close();
  });
  return { link: link.href, cut, mend: () => Object.assign(state, { isCut: false }) };
}
