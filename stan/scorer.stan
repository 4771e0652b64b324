// scored ~ Bernoulli(theta[player]), theta ~ Beta with mean m[position] and variance v[position].
// theta integrates out. A player who scored in s of n appearances contributes
//   prod_{j < s} (m + j g)  prod_{j < n - s} (1 - m + j g)  /  prod_{j < n} (1 + j g),
// where 1 / g is the sum of the beta's shapes. Players share factors, so each is counted once.
data {
  int<lower=1> P; // positions
  int<lower=1> F; // distinct factors, each of them constant + slope * [m, g]
  vector[F] constant;
  matrix[F, 2 * P] slope;
  vector[F] power;
  vector[P] logit_m_guess;
  vector<lower=0>[P] logit_m_scale;
  real<lower=0> v_most;
}
parameters {
  vector<offset=logit_m_guess, multiplier=logit_m_scale>[P] logit_m;
  // v as a share of its bound. Under a probit, mass at either end has a Gaussian tail.
  vector[P] probit_share;
}
transformed parameters {
  vector[P] m = inv_logit(logit_m);
  vector[P] v_bound = fmin(v_most, m .* (1 - m));
  vector[P] v = Phi(probit_share) .* v_bound;
}
model {
  // The prior is flat in (m, v), so these are all Jacobian.
  target += log(m .* (1 - m));
  target += log(v_bound);
  probit_share ~ std_normal();

  vector[P] g = v ./ (m .* (1 - m) - v);
  target += dot_product(power, log(constant + slope * append_row(m, g)));
}
