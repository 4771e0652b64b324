  int<lower=1> N; // matches, whose home sides come first and whose away sides follow
  int<lower=2> T; // teams
  int<lower=1> C; // covariates
  array[2 * N] int<lower=0> count;
  array[2 * N] int<lower=1, upper=T> team, opponent;
  vector[2 * N] typical; // the log mean that the ratings and the odds gave before the match
  matrix[2 * N, C] covariates;
  vector[C] effect_scale; // about each effect's posterior sd
  real<lower=0> leeway; // which scales every departure from typical
  real<lower=0> effect_sd, spread_shape, spread_rate, tie_sd, dispersion_sd;
  real tie_mean, dispersion_mean;
