import type { ReactNode } from 'react';
import type { FeatureRequest } from '../../../features/requests/shapes.ts';
import { Allowed } from '../../ui/allowed.tsx';
import { Checkbox, Field } from '../../ui/form.tsx';
import styles from './new-request.module.css';

export type Options = Omit<FeatureRequest, 'prompt' | 'repo'>;

interface OptionsProps {
  options: Options;
  onChange(change: Options): void;
}

const SWITCHES = [
  { name: 'debug', label: 'Debug mode', scope: 'submit' },
  { name: 'allowLostTests', label: 'May remove tests', scope: 'admin' },
  { name: 'allowCheckChanges', label: "May change the checks' configuration", scope: 'admin' },
] as const;

/** The server checks the values, and says what is wrong with them. */
export function RequestOptions({ options, onChange }: OptionsProps): ReactNode {
  return (
    <>
      <Field label="Base">
        <input
          placeholder="The target's tip"
          onChange={({ target }) => onChange({ base: target.value.trim() || undefined })}
        />
      </Field>
      <Field label="Rival Coders">
        <input
          type="number"
          placeholder="1"
          onChange={({ target }) => onChange({ candidates: target.value ? target.valueAsNumber : undefined })}
        />
      </Field>
      <Field label="Cost limit, in dollars">
        <input
          type="number"
          step="any"
          placeholder="As in the settings"
          onChange={({ target }) => onChange({ limits: target.value ? { costUsd: target.valueAsNumber } : undefined })}
        />
      </Field>
      <Switches options={options} onChange={onChange} />
    </>
  );
}

/** The options that a later message may set too. */
export function Switches({ options, onChange }: OptionsProps): ReactNode {
  return (
    <div className={styles.switches}>
      {SWITCHES.map(({ name, label, scope }) => (
        <Allowed key={name} scope={scope}>
          <Checkbox
            label={label}
            checked={options[name] ?? false}
            onChange={({ target }) => onChange({ [name]: target.checked })}
          />
        </Allowed>
      ))}
    </div>
  );
}
