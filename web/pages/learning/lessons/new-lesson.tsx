import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { Lesson } from '../../../../shapes/learning/lesson.ts';
import { path, post } from '../../../api/client.ts';
import { useAddress } from '../../../state/address.ts';
import { OptionsButton } from '../../../ui/button.tsx';
import { Field, Select } from '../../../ui/form.tsx';
import { useRepositoryMenu } from '../../../ui/repositories.tsx';
import { LessonForm } from './lesson-form.tsx';
import type { LessonChange } from './lesson-item.tsx';
import styles from './lessons.module.css';

const LANGUAGES = [
  { value: 'typescript', label: 'TypeScript' },
  { value: 'tsx', label: 'TSX' },
  { value: 'javascript', label: 'JavaScript' },
  { value: 'python', label: 'Python' },
  { value: 'go', label: 'Go' },
  { value: 'rust', label: 'Rust' },
  { value: 'java', label: 'Java' },
];

export function NewLesson({ onDone, onClose }: { onDone(change: LessonChange): void; onClose(): void }): ReactNode {
  const { repo, menu } = useRepositoryMenu('Repository of the lesson');
  const address = useAddress();
  const [, navigate] = useLocation();
  const [showsOptions, setShowsOptions] = useState(false);
  const [globs, setGlobs] = useState('');
  const [pattern, setPattern] = useState('');
  const [language, setLanguage] = useState('');

  async function save(text: string): Promise<void> {
    // A comma between braces belongs to its glob.
    const paths = globs.split(/\s+|,(?![^{]*\})/).filter(Boolean);
    const guard = pattern.trim() ? { language, rule: { pattern } } : undefined;
    const lesson = await post<Lesson>('/v1/lessons', { text, paths, guard, repo });
    // Its page shows what the guard would have flagged, which tells whether the pattern is right.
    if (guard) navigate(address(path`/learning/lessons/${lesson.id}`));
    else onDone({ action: 'add', lesson });
  }

  const fields = (
    <div className={styles.scope} hidden={!showsOptions}>
      <Field label="Only for these paths">
        <input placeholder="src/**, lib/*.js" value={globs} onChange={({ target }) => setGlobs(target.value)} />
      </Field>
      <Field label="ast-grep pattern to reject">
        <input placeholder="console.log($$$)" value={pattern} onChange={({ target }) => setPattern(target.value)} />
      </Field>
      <Field label="Language of the pattern">
        <Select value={language} options={[{ value: '', label: 'Choose…' }, ...LANGUAGES]} onChange={setLanguage} />
      </Field>
    </div>
  );
  return (
    <LessonForm save={save} onClose={onClose} fields={fields}>
      {menu}
      <OptionsButton isOpen={showsOptions} isSet={Boolean(globs || pattern)} onToggle={setShowsOptions} />
    </LessonForm>
  );
}
