import { Component, type ReactNode } from 'react';
import { Page } from '../ui/page.tsx';
import { Failure } from '../ui/states.tsx';

interface Props {
  location: string;
  children: ReactNode;
}

/** Keeps the frame standing when a page cannot be drawn. After an upgrade, an open tab asks for files that are gone. */
export class CatchCrash extends Component<Props, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override componentDidUpdate(before: Props): void {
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
