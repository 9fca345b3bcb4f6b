import type { ComponentProps, KeyboardEvent, ReactNode } from 'react';
import styles from './form.module.css';

interface FormProps extends Omit<ComponentProps<'form'>, 'onSubmit'> {
  onSubmit(): void;
}

/** Ctrl+Enter or ⌘+Enter sends it from any field, as its own button would. */
export function Form({ onSubmit, ...props }: FormProps): ReactNode {
  function sendOnShortcut(event: KeyboardEvent<HTMLFormElement>): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.currentTarget.querySelector<HTMLButtonElement>('[type=submit]')?.click();
  }
  return (
    <form
      className="stack"
      onKeyDown={sendOnShortcut}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
      {...props}
    />
  );
}

/** `children` is the input that it names. */
export function Field({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children.
    <label className={styles.field}>
      <span>{label}</span>
      {children}
    </label>
  );
}

export function Checkbox({ label, ...props }: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <label className={styles.checkbox}>
      <input type="checkbox" {...props} />
      {label}
    </label>
  );
}

interface SelectProps<Value extends string> {
  /** For screen readers. Inside a `Field`, leave it out. */
  label?: string;
  value: Value;
  options: { value: Value; label: string }[];
  onChange(value: Value): void;
}

export function Select<Value extends string>({ label, value, options, onChange }: SelectProps<Value>): ReactNode {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value as Value)}>
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}
