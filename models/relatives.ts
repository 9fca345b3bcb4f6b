import type { ModelInfo } from '@pydantic/genai-prices';

const NOT_FOR_TEXT = /image|tts|audio|live|realtime|transcribe|embedding|omni/;

interface Name {
  /** The first is the family's, such as `claude`. */
  words: string[];
  version: number;
}

/**
 * The listed models of the family of `name`, nearest first: those that share most of its words, such as "opus" or
 * "mini", then the latest that is no newer, then the plainest. Of equals the dearest is first, so that a cap holds.
 */
export function relativesOf(name: string, listed: readonly ModelInfo[]): ModelInfo[] {
  const own = parse(name);
  const ranked = listed.flatMap((model) => {
    const { words, version } = parse(model.id);
    const price = inputPriceOf(model);
    if (words[0] !== own.words[0] || price === 0 || NOT_FOR_TEXT.test(model.id)) return [];
    const shared = words.filter((word) => own.words.includes(word)).length;
    const isNewer = own.version > 0 && version > own.version;
    return [{ model, rank: [-shared, Number(isNewer), isNewer ? version : -version, words.length, -price] }];
  });
  ranked.sort((a, b) => a.rank.map((value, at) => value - (b.rank[at] ?? 0)).find(Boolean) ?? 0);
  return ranked.map(({ model }) => model);
}

/** `claude-opus-5-6`, `gpt-5.6-sol` and `qwen3.5-plus` each have two words and a version. Dates are left out. */
function parse(id: string): Name {
  const name = id.toLowerCase().replace(/^.*\/|-(\d{4}-\d\d-\d\d|\d{4,})\b/g, '');
  const [, major = '0', minor = '0'] = /(?<!\d)(\d\d?)(?:[-.](\d\d?))?(?![\db])/.exec(name) ?? [];
  return { words: name.match(/\d+b\b|[a-z]+/g) ?? [], version: Number(major) + Number(minor) / 100 };
}

function inputPriceOf({ prices }: ModelInfo): number {
  const rate = (Array.isArray(prices) ? prices.at(-1)?.prices : prices)?.input_mtok ?? 0;
  return typeof rate === 'number' ? rate : rate.base;
}
