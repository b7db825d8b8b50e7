// What may stand in front of a site: a proxy that speaks HTTPS, and one that can serve a newer build of the page.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { type AddressInfo, connect, type Server, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { onTestFinished } from 'vitest';
import { LAN_HOST } from './visitor.ts';

/** Listens until the test ends, and returns the port. */
export async function listen(server: Server): Promise<number> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket));
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Its certificate is self-signed, so a visitor needs `ignoreHTTPSErrors`. */
export async function startHttps(target: string): Promise<string> {
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=${LAN_HOST}`;
  const pem = execFileSync('openssl', request.split(' '), { stdio: 'pipe' });
  const proxy = createTlsServer({ key: pem, cert: pem }, (near) => {
    const far = connect(Number(new URL(target).port), '127.0.0.1');
    near.on('error', () => far.destroy());
    far.on('error', () => near.destroy());
    near.pipe(far).pipe(near);
  });
  return `https://${LAN_HOST}:${await listen(proxy)}`;
}

/** After `deploy`, the page has `<meta name="next">`, and the service worker lists new revisions, as after a build. */
export async function startUpdatable(target: string): Promise<{ url: string; deploy(): void }> {
  let isDeployed = false;
  const proxy = createHttpServer(async (request, response) => {
    const answer = await fetch(target + request.url, { headers: { 'accept-encoding': 'identity' } });
    let body: Buffer | string = Buffer.from(await answer.arrayBuffer());
    if (isDeployed && answer.headers.get('content-type') === 'text/html')
      body = `${body}`.replace('<head>', '<head><meta name="next">');
    if (isDeployed && request.url === '/sw.js') body = `${body}`.replace(/\b[0-9a-f]{32}\b/g, '$&-next');
    const headers = [...answer.headers].filter(([name]) => name !== 'content-length');
    response.writeHead(answer.status, Object.fromEntries(headers)).end(body);
  });
  const deploy = (): void => {
    isDeployed = true;
  };
  return { url: `http://127.0.0.1:${await listen(proxy)}`, deploy };
}
