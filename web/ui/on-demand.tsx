import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { Loading } from './states.tsx';

/**
 * A component whose code is fetched when it is first shown. React's own `lazy` holds its result back for 300 ms after
 * the fallback, and with it the requests that the component makes.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  meanwhile: ReactNode = <Loading />,
): ComponentType<Props> {
  let loaded: ComponentType<Props> | undefined;

  // biome-ignore lint/correctness/noComponentHookFactories: like `lazy`, it is called once, at the top of a module.
  return function OnDemand(props: Props): ReactNode {
    const [{ View, error }, setState] = useState<{ View?: ComponentType<Props>; error?: unknown }>({ View: loaded });
    useEffect(() => {
      if (loaded) return setState({ View: loaded });
      load().then(
        (component) => {
          loaded = component;
          setState({ View: component });
        },
        (failure: unknown) => setState({ error: failure }),
      );
    }, []);
    if (error) throw error;
    return View ? <View {...props} /> : meanwhile;
  };
}
