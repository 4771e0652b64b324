// y ~ Poisson(lambda[team]), lambda ~ Gamma(alpha, beta).
// The rates integrate out, so only alpha and beta are sampled and lambda is drawn exactly.
data {
  int<lower=1> T; // teams
  vector<lower=0>[T] matches;
  vector<lower=0>[T] total; // of y, by team
  real<lower=0> alpha_shape, alpha_rate, beta_shape, beta_rate;
}
transformed data {
  real log_mean_guess = log((sum(total) + 1) / sum(matches));
}
parameters {
  // alpha and beta rise together; alpha and the overall mean alpha / beta do not.
  real<offset=log(alpha_shape / alpha_rate), multiplier=0.2> log_alpha;
  real<offset=log_mean_guess, multiplier=0.2 / sqrt(T)> log_mean;
}
transformed parameters {
  real alpha = exp(log_alpha);
  real beta = exp(log_alpha - log_mean);
}
model {
  alpha ~ gamma(alpha_shape, alpha_rate);
  beta ~ gamma(beta_shape, beta_rate);
  target += log(alpha) + log(beta); // Jacobian

  target += T * (alpha * log(beta) - lgamma(alpha)) + sum(lgamma(alpha + total))
            - dot_product(alpha + total, log(beta + matches));
}
generated quantities {
  array[T] real lambda = gamma_rng(alpha + total, beta + matches);
}
