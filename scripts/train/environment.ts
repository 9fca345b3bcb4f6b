import type { Settings } from '../../config/settings.ts';
import { variablesIn } from '../../config/variables.ts';
import { commandEnvironment } from '../../workspace/shell/environment.ts';

const PROXIES = /^(https?|all|no)_proxy$/i;
const FOR_TRAINING = /^(HF|CUDA|NVIDIA|NCCL|ROCR|HIP|HSA|PYTORCH|TORCH|TRITON|OMP|MKL)_/;
const FOR_INSTALLING = /^(PIP|UV)_/;

const PRIVATE = { HF_HUB_DISABLE_TELEMETRY: '1', DO_NOT_TRACK: '1' };
const QUIET = { HF_HUB_DISABLE_PROGRESS_BARS: '1', HF_DATASETS_DISABLE_PROGRESS_BARS: '1' };

/** What the trainer gets of Burnish's environment: what it needs to fetch a model and find a GPU. */
export function trainingEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...QUIET, ...keep(env, FOR_TRAINING), ...PRIVATE, PYTHONUTF8: '1' };
}

export function installingEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return keep(env, FOR_INSTALLING);
}

/** The settings may keep a provider's key under any name, even one that the trainer would be given. */
export function withoutModelKeys(env: NodeJS.ProcessEnv, { models, embedders }: Settings): NodeJS.ProcessEnv {
  const served = [...Object.values(models), ...Object.values(embedders)];
  const keys = new Set(served.flatMap(({ apiKeyEnv, headers = {} }) => [apiKeyEnv, ...variablesIn(headers)]));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !keys.has(name)));
}

function keep(env: NodeJS.ProcessEnv, wanted: RegExp): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => wanted.test(name) || PROXIES.test(name));
  // Without bytecode, every start would compile PyTorch.
  const { PYTHONDONTWRITEBYTECODE: _, ...common } = commandEnvironment(env);
  return { ...common, ...Object.fromEntries(kept) };
}
