// Both sides' corners or cards in every match of one league, with the referee where it is known.
// The sides are tied by their ranks, which are taken at the typical means.
data {
#include include/sides_data.stan
  int<lower=0> R; // referees
  array[2 * N] int<lower=1, upper=R + 1> referee; // R + 1 where unknown
  vector[N] together; // the product of the two sides' leans
  real<lower=0> referee_rate;
}
transformed data {
#include include/sides_summary.stan
}
parameters {
#include include/sides_parameters.stan
  real<lower=0> referee_sd;
  vector<multiplier=referee_sd>[R] strictness;
}
model {
#include include/sides_hierarchy.stan
  referee_sd ~ gamma(spread_shape, referee_rate);
  strictness ~ normal(0, referee_sd);
  vector[2 * N] eta = log_mean + append_row(strictness, 0)[referee];
#include include/sides_likelihood.stan
  target += sum(log1p(tie * together));
}
