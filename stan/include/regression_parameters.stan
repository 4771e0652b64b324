  // A team's log rate at its usual p is nearly independent of b; its intercept a is not.
  vector<offset=level_guess, multiplier=level_scale>[T] level;
  real<offset=mean(level_guess), multiplier=tau_guess / sqrt(T)> mean_level;
  real<offset=b_guess, multiplier=b_scale> b;
  real<offset=log(tau_guess), multiplier=inv_sqrt(2 * T)> log_tau;
