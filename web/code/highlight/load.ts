import { createLowlight } from 'lowlight';
import { LANGUAGES, type Language } from './languages.ts';
import type { Highlighter } from './tokens.ts';

/** These hand their JSX or HTML to the grammar of XML. */
const WITH_MARKUP: Language[] = ['javascript', 'typescript', 'markdown'];

const lowlight = createLowlight();

export async function loadHighlighter(language: Language): Promise<Highlighter> {
  await Promise.all([register(language), WITH_MARKUP.includes(language) && register('xml')]);
  return (code) => lowlight.highlight(language, code);
}

async function register(language: Language): Promise<void> {
  const { default: grammar } = await LANGUAGES[language].load();
  if (!lowlight.registered(language)) lowlight.register(language, grammar);
}
