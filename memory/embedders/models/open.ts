import { resolveEndpoint } from '../../../config/models.ts';
import { Problem } from '../../../config/problem.ts';
import type { Scrub } from '../../../config/secrets/scrub.ts';
import type { EmbedderSetting } from '../../../config/settings.ts';
import type { TextEmbedder } from '../text-embedder.ts';
import { openOnnxModel } from './onnx.ts';
import { openServedModel } from './openai.ts';
import { type EmbeddingModel, embedInPieces } from './pieces.ts';
import { SizeChanged, type SizeOptions, sizeOf } from './size.ts';

const CHOICES = 'Write builtin, onnx:NAME or openai:NAME, with a baseUrl for any other OpenAI-compatible server.';

interface Options extends SizeOptions {
  env: NodeJS.ProcessEnv;
  /** Burnish's own folder, which holds the ONNX runtime and the downloaded models. */
  home: string;
  scrub: Scrub;
}

export async function openEmbedder(setting: EmbedderSetting, options: Options): Promise<TextEmbedder> {
  const model = await openModel(setting, options);
  const dimensions = await sizeOf(model, options);
  if (setting.dimensions && setting.dimensions !== dimensions) {
    throw new Problem(
      'unavailable',
      `${setting.name} gives vectors of ${dimensions} dimensions, not the ${setting.dimensions} asked for. ` +
        'Remove "dimensions" from its setting in burnish.json.',
    );
  }

  return {
    id: model.id,
    dimensions,
    async embed(texts, signal) {
      // Scrubbed before it is cut, since half a secret would not be recognised.
      const vectors = await embedInPieces(
        texts.map((text) => options.scrub(text)),
        model,
        signal,
      );
      if (vectors.some((vector) => vector.length !== dimensions)) throw new SizeChanged(setting.name);
      return vectors;
    },
  };
}

function openModel(setting: EmbedderSetting, { env, home, scrub }: Options): EmbeddingModel | Promise<EmbeddingModel> {
  const [, provider = '', name = ''] = /^(\w+):(.*)$/.exec(setting.name) ?? [];
  if (provider.toLowerCase() === 'anthropic') {
    throw new Problem('unavailable', `Anthropic has no embedding models, so ${setting.name} cannot embed. ${CHOICES}`);
  }
  if (provider.toLowerCase() === 'onnx') {
    if (setting.baseUrl || setting.apiKeyEnv) {
      throw new Problem('unavailable', `${setting.name} runs inside Burnish. Remove its baseUrl and apiKeyEnv.`);
    }
    return openOnnxModel(name.trim(), home);
  }
  if (provider.toLowerCase() !== 'openai' && !setting.baseUrl && !env.OPENAI_BASE_URL?.trim()) {
    throw new Problem('unavailable', `The embedder "${setting.name}" names no provider. ${CHOICES}`);
  }
  return openServedModel(resolveEndpoint(setting, env), { dimensions: setting.dimensions, scrub });
}
