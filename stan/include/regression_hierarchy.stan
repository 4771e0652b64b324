  vector[T] a = level - b * centre;
  mu ~ normal(mu_mean, mu_sd);
  b ~ normal(b_mean, b_sd);
  square(tau) ~ inv_gamma(tau_shape, tau_scale);
  target += 2 * log_tau; // Jacobian
  target += -T * log_tau - 0.5 * dot_self(a - mu) / square(tau); // a ~ normal(mu, tau)
