// Stan's own probabilities, averaged over given draws.
data {
  int D;
  vector[D] lambda, poisson_a, poisson_b, a, b, r, m, v;
  real p;
  int appearances, scored;
}
generated quantities {
  matrix[3, 40] pmf = rep_matrix(0, 3, 40);
  vector[6] successes = zeros_vector(6);
  for (d in 1:D) {
    real k = m[d] * (1 - m[d]) / v[d] - 1;
    for (y in 0:39) {
      pmf[1, y + 1] += exp(poisson_lpmf(y | lambda[d])) / D;
      pmf[2, y + 1] += exp(poisson_log_lpmf(y | poisson_a[d] + poisson_b[d] * p)) / D;
      pmf[3, y + 1] += exp(neg_binomial_2_log_lpmf(y | a[d] + b[d] * p, r[d])) / D;
    }
    for (y in 0:5) {
      successes[y + 1] += exp(beta_binomial_lpmf(y | 5, m[d] * k + scored,
                                                 (1 - m[d]) * k + appearances - scored)) / D;
    }
  }
}
