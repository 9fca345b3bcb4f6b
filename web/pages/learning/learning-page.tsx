import type { ReactNode } from 'react';
import { Page } from '../../ui/page.tsx';

export default function LearningPage(): ReactNode {
  return <Page title="Learning">{null}</Page>;
}
