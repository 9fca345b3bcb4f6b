import { SlidersHorizontal } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { useChoice, useRepo, useSearchParam } from '../../../state/address.ts';
import { useSettled } from '../../../state/settled.ts';
import { Button } from '../../../ui/button.tsx';
import { Field, Select } from '../../../ui/form.tsx';
import { Section } from '../../../ui/page.tsx';
import { Failure } from '../../../ui/states.tsx';
import { FORMATS, type Format } from './catalogue.ts';
import { FormatRow } from './format-row.tsx';
import styles from './formats.module.css';
import { useCounts } from './requests.ts';

const SPLITS = [
  { value: '', label: 'Train and test' },
  { value: 'train', label: 'Train split' },
  { value: 'test', label: 'Test split' },
];

const VIEWS = [
  { value: '', label: "Each format's default" },
  { value: 'patch', label: 'Whole patches' },
  { value: 'step', label: 'Recorded steps' },
];

/** The choices narrow the counts and the downloads alike. */
export function Formats(): ReactNode {
  const [split, setSplit] = useChoice('split', SPLITS);
  const [view, setView] = useChoice('view', VIEWS);
  const typed = { maxTokens: useTyped('maxTokens'), since: useTyped('since'), until: useTyped('until') };
  const hasOptions = [view, ...Object.values(typed)].some(Boolean);
  const [showsOptions, setShowsOptions] = useState(hasOptions);
  const query = { repo: useRepo(), split, ...typed };
  const datasets = (Object.keys(FORMATS) as Format[]).map((format) => ({
    format,
    query: FORMATS[format].hasViews ? { ...query, view } : query,
  }));
  const counts = useCounts(datasets);
  const failed = counts.filter(({ error, data }) => error && !data);

  const actions = (
    <>
      <Button look="quiet" aria-expanded={showsOptions} onClick={() => setShowsOptions(!showsOptions)}>
        <SlidersHorizontal />
        Options{hasOptions && ' (set)'}
      </Button>
      <Select label="Split" value={split ?? ''} options={SPLITS} onChange={setSplit} />
    </>
  );

  return (
    <Section title="Formats" actions={actions}>
      <div className={styles.options} hidden={!showsOptions}>
        <Field label="View, for dpo and sft">
          <Select value={view ?? ''} options={VIEWS} onChange={setView} />
        </Field>
        <Option label="Most tokens in a row" name="maxTokens" type="number" min={1} placeholder="No limit" />
        <Option label="Requests since" name="since" type="date" />
        <Option label="Until" name="until" type="date" />
      </div>
      <Failure error={failed[0]?.error ?? null} retry={() => failed.map(({ refetch }) => refetch())} />
      <ul className={styles.formats}>
        {datasets.map((dataset, index) => (
          <FormatRow key={dataset.format} {...dataset} counting={counts[index]} />
        ))}
      </ul>
    </Section>
  );
}

function useTyped(name: string): string | undefined {
  return useSettled(useSearchParam(name)[0]);
}

function Option({ label, name, ...input }: ComponentProps<'input'> & { label: string; name: string }): ReactNode {
  const [value, setValue] = useSearchParam(name);
  return (
    <Field label={label}>
      <input {...input} value={value ?? ''} onChange={(event) => setValue(event.target.value)} />
    </Field>
  );
}
