import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { ApiError, call, post, token } from '../api/client.ts';
import { queryClient } from '../api/queries.ts';
import { Button } from '../ui/button.tsx';
import { Field, Form } from '../ui/form.tsx';
import { Failure } from '../ui/states.tsx';
import logo from './logo.svg';
import styles from './sign-in.module.css';

/** Shows `children` to a browser that has the token, and gets it from the link that `serve` prints, or by asking. */
export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const isSignedIn = token.use() !== null;
  const [hasLink] = useState(() => codeInAddress() !== null);
  const { mutate: followLink, error, isIdle, isPending } = useMutation({ mutationFn: redeem });

  useEffect(() => {
    const follow = () => {
      const code = codeInAddress();
      if (!code) return;
      history.replaceState(null, '', location.pathname + location.search);
      followLink(code);
    };
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, [followLink]);

  useEffect(() => {
    if (!isSignedIn) queryClient.removeQueries();
  }, [isSignedIn]);

  if (isPending || (hasLink && isIdle)) return null;
  return isSignedIn ? children : <AskForToken linkError={error} />;
}

function codeInAddress(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get('code') || null;
}

async function redeem(code: string): Promise<void> {
  token.set((await post<{ token: string }>('/auth/token', { code })).token);
}

async function tryToken(pasted: string): Promise<void> {
  const given = pasted.trim().replace(/^(Bearer|Token:)\s+/i, '');
  const wrong = new Error("That is not this server's token, or it has been revoked.");
  if (!/^[ -~]+$/.test(given)) throw wrong;
  await call('/v1/repositories', { headers: { authorization: `Bearer ${given}` } }).catch((error: unknown) => {
    throw error instanceof ApiError && error.status === 401 ? wrong : error;
  });
  token.set(given);
}

function AskForToken({ linkError }: { linkError: Error | null }): ReactNode {
  const [pasted, setPasted] = useState('');
  const signIn = useMutation({ mutationFn: tryToken });
  useEffect(() => {
    document.title = 'Sign in · Burnish';
  }, []);
  return (
    <main className={styles.signIn}>
      <Form onSubmit={() => signIn.mutate(pasted)}>
        <img src={logo} alt="" width={32} height={32} />
        <h1>Sign in to Burnish</h1>
        <p className="muted">
          Open the link that <code>burnish serve</code> printed, or paste a token from{' '}
          <code>burnish tokens create</code>. The server's own is its <code>BURNISH_TOKEN</code>, or else the file{' '}
          <code>token</code> in its data folder.
        </p>
        <Field label="Token">
          <input
            type="password"
            autoComplete="current-password"
            required
            value={pasted}
            onChange={(event) => setPasted(event.target.value)}
          />
        </Field>
        <Failure error={signIn.isIdle ? linkError : signIn.error} />
        <Button type="submit" look="primary" isBusy={signIn.isPending}>
          Sign in
        </Button>
      </Form>
    </main>
  );
}
