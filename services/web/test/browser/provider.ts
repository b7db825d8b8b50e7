// A real OpenID provider on loopback. Its sign-in page takes a name, and asks for nothing else.
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';

export const CLIENT = { client_id: 'chess', client_secret: 'known to the two of them' };

const SIGN_IN_PAGE = '<!doctype html><form><input name="who" aria-label="Who"></form>';

/** `people` has each person's groups. `site` is the one origin that it signs anyone in to. */
export async function startProvider(site: string, people: Record<string, string[]>) {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const provider = new Provider(url, {
    clients: [{ ...CLIENT, redirect_uris: [`${site}/sign-in/callback`] }],
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    claims: { profile: ['name'], groups: ['groups'] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, name: sub, groups: people[sub] }) }),
  });
  const serve = provider.callback();
  listener.on('request', async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', url);
    if (!pathname.startsWith('/interaction/')) return serve(request, response);
    const accountId = searchParams.get('who');
    if (accountId === null) return response.setHeader('content-type', 'text/html').end(SIGN_IN_PAGE);
    if (!people[accountId])
      return provider.interactionFinished(request, response, {
        error: 'access_denied',
        error_description: 'Unknown here.',
      });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid profile groups');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  return {
    url,
    close(): void {
      listener.closeAllConnections();
      listener.close();
    },
  };
}
