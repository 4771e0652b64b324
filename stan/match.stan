// Both sides of every match in one league:
//   home ~ Poisson((pace + edge)^2), away ~ Poisson((pace - edge)^2).
// Pace lifts both sides and edge favours one. Each is normal around what the teams, the league and
// the odds predict, which makes the sides dependent.
//
// The root of a Poisson count is very nearly normal with a known variance, so a match's own pace
// and edge integrate out. The posterior then splits in two, and this program runs once for each:
// pace from the sum of the sides' roots, and edge from their difference.
//
// Teams' swings of form are normal too, and integrate out. The matches arrive rotated, so that each
// row has an independent part of those swings, and what is left is packed into a few more rows.
data {
  int<lower=1> N; // matches
  int<lower=2> T; // teams
  int<lower=1> P; // periods; the last is the present
  int<lower=1> C; // covariates
  int<lower=1> M; // rotated rows
  // Before rotation, (sqrt(home's y + 1/4) ± sqrt(away's y + 1/4)) / 2, less the typical slopes.
  vector[M] rotated;
  matrix[M, 1 + C + T + P] design; // for base, effect, each team's usual strength, and the drift
  vector<lower=0>[M] swing_variance; // for a form_sd of 1
  real<lower=0> counting_variance; // the Poisson's part in the variance of a root
  real<lower=0> form_common; // the share of form that all periods have in common
  real base_guess;
  vector<lower=0>[C] effect_scale;

  real<lower=0> base_sd, effect_sd, spread_rate, form_rate, drift_rate, noise_rate, scale_shape;
}
parameters {
  real<offset=base_guess, multiplier=0.05> base;
  vector<multiplier=effect_scale>[C] effect;
  real<lower=0> spread, form_sd, drift, noise;
  // The data sees only the sum of a team's lasting strength and the form common to all periods.
  vector[T] usual_raw;
  vector[P] league_raw;
}
transformed parameters {
  real usual_sd = sqrt(square(spread) + form_common * square(form_sd));
  real raw_sd = sqrt(usual_sd / 0.1); // half centred, which suits both weak and strong data
  vector[T] usual = usual_sd / raw_sd * usual_raw;
}
model {
  base ~ normal(0, base_sd);
  effect ~ normal(0, effect_sd);
  spread ~ gamma(scale_shape, spread_rate);
  form_sd ~ gamma(scale_shape, form_rate);
  drift ~ gamma(scale_shape, drift_rate);
  noise ~ gamma(scale_shape, noise_rate);
  usual_raw ~ normal(0, raw_sd);
  league_raw ~ std_normal();

  vector[1 + C + T + P] terms = append_row(append_row(base, effect),
                                           append_row(usual, drift * league_raw));
  real variance = counting_variance + square(noise);
  rotated ~ normal(design * terms, sqrt(variance + square(form_sd) * swing_variance));
  target += -0.5 * (N - M) * log(variance);
}
