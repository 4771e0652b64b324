data {
  int N, T;
  array[N] int y, team;
}
parameters {
  real<lower=0> alpha, beta;
  vector<lower=0>[T] lambda;
}
model {
  alpha ~ gamma(30, 1);
  beta ~ gamma(20, 10);
  lambda ~ gamma(alpha, beta);
  y ~ poisson(lambda[team]);
}
