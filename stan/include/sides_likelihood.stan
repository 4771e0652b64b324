  // A count's variance is mean + dispersion * mean^2: a negative binomial above 0, a Poisson at 0
  // and a binomial below.
  vector[2 * N] widening = log1p(dispersion * exp(eta));
  vector[2 * N] log_step = eta - widening; // log(P(1) / P(0))
  target += dot_product(above, log1p(dispersion * steps)) + dot_product(counts, log_step)
            - sum(widening) / dispersion;
