import { useSyncExternalStore } from 'react';
import { preference } from './preference.ts';

/** `light` or `dark`; without a choice, the system's. */
const chosen = preference('theme');
const prefersDark = matchMedia('(prefers-color-scheme: dark)');

const systemTheme = () => (prefersDark.matches ? 'dark' : 'light');
const currentTheme = () => chosen.get() ?? systemTheme();

function subscribe(listener: () => void): () => void {
  const stop = chosen.subscribe(listener);
  prefersDark.addEventListener('change', listener);
  return () => {
    stop();
    prefersDark.removeEventListener('change', listener);
  };
}

/** Keeps the page in the chosen theme, also when another tab chooses. */
export function followTheme(): void {
  const apply = () => document.documentElement.setAttribute('data-theme', chosen.get() ?? '');
  apply();
  chosen.subscribe(apply);
}

/** For what CSS cannot colour. */
export function useTheme(): string {
  return useSyncExternalStore(subscribe, currentTheme);
}

/** Switching back to the system's theme drops the choice, so that the page follows the system again. */
export function switchTheme(): void {
  const next = currentTheme() === 'dark' ? 'light' : 'dark';
  chosen.set(next === systemTheme() ? null : next);
}
