type Listener<T> = (value: T) => void;

/** `Events` maps the name of each event to the value that it carries. */
export class Emitter<Events> {
  #listeners: { [Name in keyof Events]?: Listener<Events[Name]>[] } = {};

  /** Returns a function that stops the listening. */
  on<Name extends keyof Events>(name: Name, listener: Listener<Events[Name]>): () => void {
    const listeners = this.#listeners[name] ?? [];
    this.#listeners[name] = listeners;
    listeners.push(listener);
    return () => {
      const index = listeners.indexOf(listener);
      if (index !== -1) listeners.splice(index, 1);
    };
  }

  once<Name extends keyof Events>(name: Name, listener: Listener<Events[Name]>): void {
    const stop = this.on(name, (value) => {
      stop();
      listener(value);
    });
  }

  emit<Name extends keyof Events>(name: Name, value: Events[Name]): void {
    for (const listener of this.#listeners[name] ?? []) listener(value);
  }
}
