data {
  int N, T;
  array[N] int y, team;
  vector[N] p;
}
parameters {
  real mu, b;
  real<lower=0> variance;
  vector[T] a;
}
transformed parameters {
  real tau = sqrt(variance);
}
model {
  mu ~ normal(0, 1000);
  b ~ normal(0, 100);
  variance ~ inv_gamma(0.5, 0.5);
  a ~ normal(mu, tau);
  y ~ poisson_log(a[team] + b * p);
}
