import type { ReactNode } from 'react';
import { Page } from '../../ui/page.tsx';

export default function DatasetsPage(): ReactNode {
  return <Page title="Datasets">{null}</Page>;
}
