export const EDIT_TOOLS = ['str_replace', 'edit_patch', 'write_file'];

const TOOLS = new Set([
  ...EDIT_TOOLS,
  'read_range',
  'grep',
  'list_files',
  'vector_search',
  'run',
  'test_runner',
  'mcp_find',
  'mcp_call',
  'subagent',
  'ask_user',
  'finish',
  'submit_review',
  'record_lessons',
  'record_satisfaction',
  'record_diagnosis',
]);

/** A model may call a tool of any name, and each name would be a row, or a series in Prometheus, for good. */
export function toolLabel(name: string): string {
  return TOOLS.has(name) ? name : 'other';
}
