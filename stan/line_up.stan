// One yes or no of a player's match, such as whether they start:
//   yes ~ Bernoulli(inv_logit(typical + covariates * effect + lever * team_effect[team])).
// The program runs once for each such step. The latest rows count exactly. Older ones arrive as
// the quadratic that their log likelihood, weighted by recency, is near its peak.
data {
  int<lower=0> N; // the latest rows
  int<lower=1> C; // covariates
  int<lower=1> T; // teams
  matrix[N, C] covariates;
  vector[N] typical, lever;
  array[N] int<lower=1, upper=T> team;
  array[N] int<lower=0, upper=1> yes;

  vector[C] peak, slope;
  vector[T] team_slope, team_curvature;
  matrix[C, C] curvature;
  matrix[C, T] cross_curvature;

  // Given the teams' effects, the others are near peak - follow * team_effect + root * N(0, 1).
  matrix[C, C] root;
  matrix[C, T] follow;

  real<lower=0> effect_sd, team_shape, team_rate;
}
parameters {
  vector[C] raw;
  real<lower=0> team_sd;
  vector<multiplier=team_sd>[T] team_effect;
}
transformed parameters {
  vector[C] effect = peak + root * raw - follow * team_effect;
}
model {
  team_sd ~ gamma(team_shape, team_rate);
  team_effect ~ normal(0, team_sd);
  target += normal_lupdf(effect | 0, effect_sd);

  yes ~ bernoulli_logit_glm(covariates, typical + lever .* team_effect[team], effect);
  vector[C] away = effect - peak;
  target += dot_product(away, slope - 0.5 * (curvature * away) - cross_curvature * team_effect);
  target += dot_product(team_effect, team_slope - 0.5 * (team_curvature .* team_effect));
}
