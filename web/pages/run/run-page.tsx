import type { ReactNode } from 'react';
import { Page } from '../../ui/page.tsx';

export default function RunPage(): ReactNode {
  return <Page title="Run">{null}</Page>;
}
