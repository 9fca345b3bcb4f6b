import { termsOf } from './terms.ts';

/** Words that programmers use for one idea. Each line is a group, and a word may be in several. */
const GROUPS = `
  add append push attach register insert put enqueue
  remove delete drop discard evict erase strip omit exclude purge prune unregister detach skip
  clear reset empty flush wipe
  get read fetch retrieve load obtain lookup
  set write assign store save persist overwrite
  find search locate lookup seek query
  create make build construct generate produce factory init
  copy clone duplicate
  merge combine join concat union extend assign
  split divide partition separate chunk slice segment batch
  replace swap substitute exchange switch
  invert reverse flip swap opposite inverse
  convert transform map cast coerce translate turn
  parse decode deserialize unmarshal
  format stringify serialize encode render marshal print
  normalize canonical sanitize clean standardize
  escape quote sanitize encode
  trim strip whitespace
  pad fill center align
  check test validate verify assert ensure confirm
  match satisfy pass predicate condition
  equal same identical eq equivalent
  compare order rank diff
  sort order arrange ascending descending
  filter select keep pick retain where
  contain include has exist member
  iterate loop each walk traverse visit enumerate
  reduce fold accumulate aggregate
  sum total add accumulate
  count tally occurrence frequency
  average mean
  min minimum smallest lowest least lower
  max maximum largest highest greatest upper
  clamp limit bound constrain restrict cap
  range between within interval bound
  round snap floor ceil truncate
  multiply scale product times
  group bucket categorize classify cluster
  unique distinct dedupe uniq duplicate
  flatten flat nested deep recursive
  every all
  some any
  first head leading start begin initial
  last tail trailing end final
  next after following successor
  previous prev before preceding prior
  array list sequence collection slice
  item element entry member
  object record dictionary dict map hash
  property field attribute key prop
  pair entry tuple
  string text str
  character char letter
  number numeric integer int float
  function callback fn func handler
  argument arg parameter param
  option config configuration setting preference
  default fallback
  error exception failure fault
  throw raise fail reject
  warn warning
  message msg
  index position offset
  length size count len
  path filename file
  directory dir folder
  url uri link href
  id identifier key
  type kind category
  null nil nullish missing absent blank empty
  cache memoize memo remember
  compose pipe chain pipeline flow
  call invoke execute run apply
  start begin launch open
  stop cancel abort halt terminate kill
  close dispose destroy cleanup teardown release
  wait sleep delay pause timeout defer
  retry repeat again attempt
  debounce throttle
  listen subscribe observe watch
  emit notify dispatch publish send broadcast trigger fire
  update modify change mutate edit refresh reload
  calculate compute determine derive evaluate
  random shuffle sample
  date time timestamp
  price cost amount money fee currency
  auth authenticate login signin credential
  permission authorize access role
  request req
  response res reply
  interpolate lerp blend mix
  point vertex coordinate position vector vec
  initialize init setup
  temporary temp tmp
  source src origin
  destination dest target
`;

const synonyms = new Map<string, Set<string>>();
for (const group of GROUPS.trim().split('\n').map(termsOf)) {
  for (const term of group)
    synonyms.set(term, new Set([...(synonyms.get(term) ?? []), ...group.filter((other) => other !== term)]));
}

export function synonymsOf(term: string): string[] {
  return [...(synonyms.get(term) ?? [])];
}
