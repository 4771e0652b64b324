  int<lower=1> T; // teams
  vector<lower=0>[T] total; // of y, by team
  real total_times_p; // the sum of y p

  // A sum of a smooth f(p) over a team's matches equals sum(weight[team] .* f(node)),
  // so the work grows with the teams and not with the matches.
  int<lower=1> K;
  row_vector[K] node;
  matrix[T, K] weight;

  // Rough estimates that bring the parameters to unit size. They do not change the posterior.
  vector[T] centre; // each team's usual p
  vector[T] level_guess;
  vector<lower=0>[T] level_scale;
  real b_guess;
  real<lower=0> b_scale, tau_guess;

  real mu_mean, b_mean;
  real<lower=0> mu_sd, b_sd, tau_shape, tau_scale;
