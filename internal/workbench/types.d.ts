// What the server sends and takes. The Go types of the same names are in this package, jobs, journal and report.

type Status = "passed" | "failed" | "broken" | "unverified" | "interrupted" | "skipped";
type Kind = "do" | "run" | "plan" | "explore" | "review" | "save" | "session";
type Allow = "reads" | "writes" | "deletes";
type Severity = "error" | "warning" | "note";
type Point = {x: number; y: number};
type Box = [left: number, top: number, right: number, bottom: number];

interface Profile {
  name: string;
  targets: {name: string; kind: "base" | "app" | "practice"}[];
  folder: string;
  secrets: string[];
  allow: Allow;
  attended: boolean;
  model: string;
  no_model: string;
  max_body: number;
}

interface Job {
  job_id: string;
  kind: Kind;
  target?: string;
  name: string;
  state: "queued" | "running" | "finished" | "cancelled" | "interrupted";
  completed: boolean;
  passed: boolean;
  created: string;
  started?: string;
  ended?: string;
  cases: Result[];
  pending?: string[];
  attended?: boolean;
  live?: boolean;
  held?: boolean;
  paused?: boolean;
  question?: Question;
}

interface Question {
  id: number;
  text: string;
  permission: boolean;
}

interface Result {
  id: string;
  name?: string;
  status: Status;
  passed: boolean;
  error?: {type: string; message: string};
  text?: string;
  steps: number;
  model_calls: number;
  duration_ms: number;
  folder?: string;
  saved?: {path: string; proved: boolean; note?: string};
  draft?: {path: string; repeats?: string};
  heals?: Heal[];
  taken_over?: boolean;
}

interface Heal {
  path?: string;
  diff: string;
  caution?: string;
  accepted?: boolean;
}

interface JobEvent {
  seq: number;
  stage: string;
  message: string;
  currentStep?: number;
  record?: Step;
}

interface Step {
  index: number;
  status: Status;
  description: string;
  author: "model" | "user" | "oko";
  durationMs: number;
  check?: boolean;
  route?: string;
  error?: string;
  stepBack?: string;
  thought?: string;
  seen?: string;
  note?: string;
  actual?: unknown;
  at?: Point;
  to?: Point;
  box?: Box;
  before?: string;
  after?: string;
}

interface Summary {
  name: string;
  status: Status;
  folder?: string;
  healed?: boolean;
  error: {type: string; message: string} | null;
  triage?: {owner: "heal" | "replan" | "report"; title: string; expected: string; seen: string; advice: string};
  healing?: {healed: boolean; why?: string};
  scenarios?: Summary[];
}

interface Finding {
  kind: string;
  severity: Severity;
  message: string;
  image: string;
}

interface Scenario {
  path: string;
  problem?: string;
  name?: string;
  tags?: string[];
  steps: number;
  checks: number;
  text?: string;
}

interface JobCase {
  task?: string;
  expect?: string[];
  path?: string;
  save?: string;
  overwrite?: boolean;
  prove?: boolean;
  include?: string[];
  exclude?: string[];
  images?: {name: string; data: string}[];
  of_job?: string;
  of_case?: string;
}

interface JobRequest {
  kind: Kind;
  target?: string;
  allow?: string;
  heal?: boolean;
  timeout_seconds?: number;
  cases: JobCase[];
}

type Gesture =
  | {kind: "click"; at: Point; button: number; count: number}
  | {kind: "drag"; at: Point; to: Point}
  | {kind: "scroll"; at: Point; notches: Point}
  | {kind: "type"; text: string}
  | {kind: "press"; keys: string[]};

/** What a page is given. The signal is aborted when the person leaves it. */
interface Visit {
  me: Profile;
  signal: AbortSignal;
}

type Child = Node | string | false | null | undefined;
