// y ~ NegBin(mean m = exp(a[team] + b p), variance m + m^2 / r), a ~ N(mu, tau).
data {
  #include include/regression_data.stan
  matrix[T, K] weight_times_y;
  int<lower=1> Y;
  vector<lower=0>[Y] above; // how many counts exceed 0, 1, ..., Y - 1
  real<lower=0> r_most;
}
transformed data {
  real mean_centre = mean(centre);
  real total_y = sum(total);
  vector[Y] step = linspaced_vector(Y, 0, Y - 1);
  matrix[2, T * K] weights = append_col(to_vector(weight), to_vector(weight_times_y))';
}
parameters {
  #include include/regression_parameters.stan
  real<lower=0, upper=r_most> r;
}
transformed parameters {
  real mu = mean_level - b * mean_centre;
  real tau = exp(log_tau);
}
model {
  #include include/regression_hierarchy.stan
  // Gamma(y + r) / Gamma(r) is r (r + 1) ... (r + y - 1).
  target += dot_product(above, log(r + step)) - total_y * log(r);
  target += dot_product(total, a) + b * total_times_p;
  // The sum of (r + y) log(1 + m / r).
  vector[2] sums = weights * log(1 + to_vector(exp(a - log(r)) * exp(b * node)));
  target += -r * sums[1] - sums[2];
}
