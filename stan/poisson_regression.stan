// y ~ Poisson(exp(a[team] + b p)), a ~ N(mu, tau).
data {
  #include include/regression_data.stan
}
transformed data {
  real mean_centre = mean(centre);
}
parameters {
  #include include/regression_parameters.stan
}
transformed parameters {
  real mu = mean_level - b * mean_centre;
  real tau = exp(log_tau);
}
model {
  #include include/regression_hierarchy.stan
  target += dot_product(total, a) + b * total_times_p
            - dot_product(exp(a), weight * exp(b * node'));
}
