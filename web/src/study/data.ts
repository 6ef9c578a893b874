/** What src/report/study_page.cpp puts into the page. A missing number is null. */

type Value = number | null;

export interface Score {
  metric: string;
  mse: Value;
  kappa: Value;
  kappa_max: Value;
  unachieved: Value;
  quantity: Value;
  allocation: Value;
  mse_low?: Value;
  mse_high?: Value;
  kappa_low?: Value;
  kappa_high?: Value;
}

export interface Stimulus {
  name: string;
  point: number[];
  /** A PNG file in Base64. */
  image: string;
}

export interface Condition {
  name: string;
  judgements: number;
  participants: number;
  scores: Score[];
  elbow: { dimensions: number; loss: number; held_out_loss: number }[];
  dimensions: string[];
  explanations: { dimension: string; metric: string; correlation: number }[];
  stimuli: Stimulus[];
}

/** One metric's agreement with each participant of one condition. */
export interface Group {
  condition: string;
  metric: string;
  values: number[];
  /** Whisker, quartile, median, quartile, whisker. */
  box: Value[];
}

export interface Test {
  test: "anova" | "paired_t" | "independent_t_bh";
  within: string;
  a: string;
  b: string;
  p: Value;
  statistic: Value;
}

export interface Agreement {
  figure: string;
  groups: Group[];
  tests: Test[];
}

export interface Study {
  conditions: Condition[];
  checks: { participant: string; checks: number; failed: number; excluded: number }[];
  agreement?: Agreement;
}
