import type { Query } from '@tanstack/react-query';
import { Activity, Database, Inbox, LogOut, SunMoon, TrendingUp } from 'lucide-react';
import { Component, type ReactNode, useEffect, useSyncExternalStore } from 'react';
import { Link, useLocation } from 'wouter';
import { useCaller } from '../api/caller.ts';
import { ApiError, token } from '../api/client.ts';
import { queryClient } from '../api/queries.ts';
import { useRepositories, useUnknownRepo } from '../api/repositories.ts';
import { useAddress, useRepo, withQuery } from '../state/address.ts';
import { useArrival } from '../state/arrival.ts';
import { switchTheme } from '../state/theme.ts';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/form.tsx';
import { Page } from '../ui/page.tsx';
import { ChooseRepository } from '../ui/repositories.tsx';
import { Failure } from '../ui/states.tsx';
import styles from './frame.module.css';
import logo from './logo.svg';

const SECTIONS = [
  { name: 'requests', label: 'Requests', href: '/', Icon: Inbox },
  { name: 'learning', label: 'Learning', href: '/learning', Icon: TrendingUp },
  { name: 'health', label: 'Health', href: '/health', Icon: Activity },
  { name: 'datasets', label: 'Datasets', href: '/datasets', Icon: Database },
];

export function Frame({ children }: { children: ReactNode }): ReactNode {
  const [location] = useLocation();
  const address = useAddress();
  const caller = useCaller();
  const unknownRepo = useUnknownRepo();
  const [, first, second] = location.split('/');
  const section = first || 'requests';
  // The rest of a path names a tab, which keeps the focus.
  const pages: Record<string, string> = { health: section, learning: location };
  const main = useArrival(pages[section] ?? `${section}/${second}`);

  return (
    <div className={styles.frame}>
      <a className={styles.skip} href="#content">
        Skip to the content
      </a>
      <header className={styles.side}>
        <div className={styles.brand}>
          <img src={logo} alt="" width={20} height={20} />
          Burnish
        </div>
        <RepositoryChoice home={section === 'requests' ? '/' : `/${section}`} />
        <nav className={styles.sections} aria-label="Sections">
          {SECTIONS.map(({ name, label, href, Icon }) => (
            <Link key={name} href={address(href)} aria-current={name === section ? 'page' : undefined}>
              <Icon />
              {label}
            </Link>
          ))}
        </nav>
        <div className={styles.tools}>
          <Button look="quiet" aria-label="Switch between light and dark" title="Light or dark" onClick={switchTheme}>
            <SunMoon />
          </Button>
          <Button look="quiet" aria-label="Sign out" title="Sign out" onClick={() => token.set(null)}>
            <LogOut />
          </Button>
          {caller && (
            <span className={styles.caller} title={`Your token, with the scopes ${caller.scopes.join(', ')}`}>
              {caller.name}
              {!caller.scopes.includes('submit') && ', read only'}
            </span>
          )}
        </div>
      </header>
      <main id="content" ref={main} className={styles.main} tabIndex={-1}>
        <ConnectionNotice />
        {unknownRepo ? (
          <Page title="No such repository" about={`This server does not work on "${unknownRepo}".`}>
            <ChooseRepository title="Choose one that it works on" page={location} />
          </Page>
        ) : (
          <CatchCrash location={location}>{children}</CatchCrash>
        )}
      </main>
    </div>
  );
}

function RepositoryChoice({ home }: { home: string }): ReactNode {
  const repositories = useRepositories();
  const repo = useRepo();
  const [, navigate] = useLocation();
  if (repositories.length < 2 && !repo) return <div className={styles.repository}>{repositories[0]?.name}</div>;
  return (
    <div className={styles.repository}>
      <Select
        label="Repository"
        value={repo ?? ''}
        options={[
          { value: '', label: 'All repositories' },
          ...repositories.map(({ name }) => ({ value: name, label: name })),
        ]}
        onChange={(name) => navigate(withQuery(home, { repo: name || undefined }))}
      />
    </div>
  );
}

const RETRY_MS = 3000;
const cache = queryClient.getQueryCache();
const FAILED = { type: 'active', predicate: isCutOff } as const;

/** A proxy answers for a server that is away. Any other fault shows in its place, unless an old answer stands there. */
function isCutOff({ state: { error, data } }: Query): boolean {
  if (!(error instanceof ApiError)) return false;
  const { status } = error;
  return status === undefined || status === 502 || status === 504 || (status >= 500 && data !== undefined);
}

/** Says that the page may be out of date, and keeps asking until the server is back. */
function ConnectionNotice(): ReactNode {
  const isLost = useSyncExternalStore(subscribe, () => cache.findAll(FAILED).length > 0);
  useEffect(() => {
    if (!isLost) return;
    const timer = setInterval(() => queryClient.refetchQueries(FAILED, { cancelRefetch: false }), RETRY_MS);
    return () => clearInterval(timer);
  }, [isLost]);
  return (
    <div role="status">
      {isLost && (
        <p className={styles.notice}>Reading from the server has failed, so this may be out of date. Trying again…</p>
      )}
    </div>
  );
}

function subscribe(listener: () => void): () => void {
  return cache.subscribe(() => queueMicrotask(listener));
}

interface CatchCrashProps {
  location: string;
  children: ReactNode;
}

/** Keeps the frame standing when a page cannot be drawn. After an upgrade, an open tab asks for files that are gone. */
class CatchCrash extends Component<CatchCrashProps, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override componentDidUpdate(before: CatchCrashProps): void {
    if (this.state.error && before.location !== this.props.location) this.setState({ error: null });
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Page
        title="This page could not be shown"
        about="If the server was away or has been upgraded, trying again mends it."
      >
        <Failure error={this.state.error} retry={() => location.reload()} />
      </Page>
    );
  }
}
