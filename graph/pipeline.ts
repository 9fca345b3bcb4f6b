import { type BaseCheckpointSaver, END, interrupt, START, StateGraph } from '@langchain/langgraph';
import type { RunContext } from './context.ts';
import { code } from './nodes/code.ts';
import { deliver } from './nodes/deliver.ts';
import { prepare } from './nodes/prepare.ts';
import { recall } from './nodes/recall.ts';
import { remember } from './nodes/remember.ts';
import { review } from './nodes/review.ts';
import { verify } from './nodes/verify.ts';
import { State, type Update } from './state.ts';

/**
 * prepare → recall → code → verify → review → remember → deliver
 *    ↑               │ ↑_______________│
 *    └───── ask ─────┘  what failed, and the code to reuse
 *
 * Rival candidates each stop short of remember, where the best then starts (rivals/contest.ts).
 * Every node is safe to run twice: it reads from the store what is left to do.
 */
export function buildPipeline(context: RunContext, checkpointer: BaseCheckpointSaver) {
  const node = (name: string, step: (context: RunContext, state: State) => Promise<Update>) => async (state: State) => {
    await context.log.event({ type: 'node', node: name });
    return step(context, state);
  };

  return new StateGraph(State)
    .addNode('prepare', node('prepare', prepare))
    .addNode('recall', node('recall', recall))
    .addNode('code', node('code', code))
    .addNode('ask', ask)
    .addNode('verify', node('verify', verify))
    .addNode('review', node('review', review))
    .addNode('remember', node('remember', remember))
    .addNode('deliver', node('deliver', deliver))
    .addConditionalEdges(START, ({ stop }) => (stop ? 'remember' : 'prepare'), ['prepare', 'remember'])
    .addEdge('prepare', 'recall')
    .addEdge('recall', 'code')
    .addConditionalEdges('code', afterCode, ['verify', 'ask', 'remember', END])
    .addEdge('ask', 'prepare')
    .addEdge('verify', 'review')
    .addConditionalEdges('review', (state) => afterStop(state) ?? 'code', ['code', 'remember', END])
    .addConditionalEdges('remember', ({ stop }) => (stop?.status === 'succeeded' ? 'deliver' : END), ['deliver', END])
    .addEdge('deliver', END)
    .compile({ checkpointer });
}

function afterCode(state: State) {
  return state.asking ? 'ask' : (afterStop(state) ?? 'verify');
}

function afterStop({ stop, rival }: State) {
  return stop && (rival ? END : 'remember');
}

/** Pauses the graph until a message comes. A resumed node starts from its top, so this one does nothing else. */
function ask({ stop }: State): Update {
  const round: number = interrupt(stop?.reason);
  return { round, stop: null, asking: false };
}
