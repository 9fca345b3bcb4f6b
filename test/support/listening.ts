import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';

/** Serves `handler` on loopback until the test ends, and gives its URL. */
export async function listening(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** A URL at which connections are refused. The port of a closed server would not do: another test may be given it. */
export async function refusing() {
  const { port } = new URL(await listening(() => {}));
  const holder = connect({ port: Number(port), host: '127.0.0.1', localAddress: '127.0.0.1' }).on('error', () => {});
  await once(holder, 'connect');
  onTestFinished(() => void holder.destroy());
  return `http://127.0.0.1:${holder.localPort}`;
}
