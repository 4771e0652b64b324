  effect ~ normal(0, effect_sd);
  spread ~ gamma(spread_shape, spread_rate);
  lasting_attack ~ normal(0, spread);
  lasting_defence ~ normal(0, spread);
  tie ~ normal(tie_mean, tie_sd);
  dispersion ~ normal(dispersion_mean, dispersion_sd);
  vector[2 * N] log_mean = typical + covariates * (leeway * effect)
                           + (leeway * lasting_attack)[team] + (leeway * lasting_defence)[opponent];
