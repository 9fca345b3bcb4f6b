import { preference } from '../state/preference.ts';

/** `light` or `dark`; without a choice, the system's. */
const theme = preference('theme');

export function restoreTheme(): void {
  document.documentElement.dataset.theme = theme.get() ?? '';
}

/** Switching back to the system's theme drops the choice, so that the page follows the system again. */
export function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (theme.get() ?? system) === 'dark' ? 'light' : 'dark';
  theme.set(next === system ? null : next);
  restoreTheme();
}
