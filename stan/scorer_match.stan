// count ~ Poisson(rate[player] * time on the pitch * exp(attack[team] + defence[opponent] + effects)),
// rate ~ Gamma with mean base[position] * exp(traits * trait) and shape shape[position].
// The rates integrate out. Evidence is the count blended with steadier guides, such as expected
// goals. Both it and exposure arrive weighted by recency, and by how steady the blend is.
data {
  int<lower=1> P; // positions
  int<lower=1> J; // players
  int<lower=0> T; // teams
  int<lower=1> S; // situations: a team, an opponent and covariates
  int<lower=1> C; // covariates
  int<lower=1> K; // traits
  array[J] int<lower=1, upper=P> position;
  matrix[J, K] traits;
  array[S] int<lower=1, upper=T + 1> team, opponent; // T + 1 where unknown
  matrix[S, C] covariates;
  vector<lower=0>[J] player_evidence;
  vector<lower=0>[S] situation_evidence;
  // Each player's time in each situation, as compressed sparse rows.
  int<lower=1> E;
  vector<lower=0>[E] time;
  array[E] int<lower=1, upper=S> time_situation;
  array[J + 1] int time_start;
  vector[P] log_base_guess;

  real base_log_mean, shape_log_mean;
  real<lower=0> base_log_sd, shape_log_sd, effect_sd, attack_rate, defence_rate;
}
transformed data {
  vector[P] players = zeros_vector(P);
  for (j in 1:J) {
    players[position[j]] += 1;
  }
}
parameters {
  vector<offset=log_base_guess, multiplier=0.1>[P] log_base;
  vector<offset=shape_log_mean, multiplier=0.5>[P] log_shape;
  vector<multiplier=0.1>[C] effect;
  vector<multiplier=0.2>[K] trait;
  real<lower=0> attack_sd, defence_sd;
  vector<multiplier=attack_sd>[T] attack;
  vector<multiplier=defence_sd>[T] defence;
}
transformed parameters {
  vector[P] base = exp(log_base);
  vector[P] shape = exp(log_shape);
}
model {
  log_base ~ normal(base_log_mean, base_log_sd);
  log_shape ~ normal(shape_log_mean, shape_log_sd);
  effect ~ normal(0, effect_sd);
  trait ~ normal(0, effect_sd);
  attack_sd ~ gamma(2, attack_rate);
  defence_sd ~ gamma(2, defence_rate);
  attack ~ normal(0, attack_sd);
  defence ~ normal(0, defence_sd);

  vector[S] log_ease = append_row(attack, 0)[team] + append_row(defence, 0)[opponent]
                       + covariates * effect;
  vector[J] exposure = csr_matrix_times_vector(J, S, time, time_situation, time_start,
                                               exp(log_ease));
  vector[J] log_prior_rate = (log_shape - log_base)[position] - traits * trait;
  vector[J] player_shape = shape[position] + player_evidence;
  target += dot_product(situation_evidence, log_ease);
  target += dot_product(shape[position], log_prior_rate) - dot_product(players, lgamma(shape));
  target += sum(lgamma(player_shape))
            - dot_product(player_shape, log(exp(log_prior_rate) + exposure));
}
