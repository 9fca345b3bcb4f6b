import type { ReactNode } from 'react';
import { Page } from '../../ui/page.tsx';
import { Briefing } from './briefing.tsx';
import { NewRequest } from './new-request.tsx';
import { RunLists } from './run-lists.tsx';

export function RequestsPage(): ReactNode {
  return (
    <Page title="Requests">
      <Briefing />
      <NewRequest />
      <RunLists />
    </Page>
  );
}
