// The simulator shares the machine with the coordinator, and an HTTP client would cost it more than all else together.
import { connect } from 'node:net';
import { BUILD, BUILD_HEADER } from '../../../jobs/fleet/protocol.ts';

/** Posts JSON to a path below the fleet's URL, and gives the answer's text. Any answer but a success is thrown. */
export type Post = (path: string, body: string) => Promise<string>;

/** Keeps its connections open, as a worker's link does. */
export function poster({ url, token }: { url: string; token: string }): Post {
  const { hostname, host, port, pathname } = new URL(url);
  const headers = `host: ${host}\r\nauthorization: Bearer ${token}\r\ncontent-type: application/json\r\n${BUILD_HEADER}: ${BUILD}`;
  const idle: ReturnType<typeof open>[] = [];

  function open() {
    const socket = connect({ host: hostname, port: Number(port), noDelay: true });
    let received: Buffer | undefined;
    let waiting: { resolve(text: string): void; reject(error: Error): void } | undefined;
    socket.on('error', (error) => waiting?.reject(error));
    socket.on('close', () => waiting?.reject(new Error('The coordinator has closed a connection.')));
    socket.on('data', (data) => {
      received = received ? Buffer.concat([received, data]) : data;
      const start = received.indexOf('\r\n\r\n') + 4;
      const head = received.toString('latin1', 0, start);
      if (start < 4 || received.length < start + Number(/content-length: (\d+)/i.exec(head)?.[1])) return;
      const text = received.toString('utf8', start);
      received = undefined;
      if (head.startsWith('HTTP/1.1 200')) waiting?.resolve(text);
      else waiting?.reject(new Error(text));
    });
    return {
      usedAt: 0,
      end: () => socket.end(),
      send: (request: string) =>
        new Promise<string>((resolve, reject) => {
          waiting = { resolve, reject };
          socket.write(request);
        }),
    };
  }

  return async (path, body) => {
    // Well before the server would close it.
    while (idle[0] && performance.now() - idle[0].usedAt > 45_000) idle.shift()?.end();
    const connection = idle.pop() ?? open();
    const head = `POST ${pathname}${path} HTTP/1.1\r\n${headers}\r\ncontent-length: ${Buffer.byteLength(body)}`;
    const text = await connection.send(`${head}\r\n\r\n${body}`);
    connection.usedAt = performance.now();
    idle.push(connection);
    return text;
  };
}
