// Both sides' goals in every match of one league, with an exact likelihood. Scores of 0 and 1 are
// tied together as Dixon and Coles tie them:
//   P(x, y) = P(x) P(y) (1 + tie * lean(x) * lean(y)), where lean(x) = P(1) / (P(0) + P(1)) - x.
data {
#include include/sides_data.stan
}
transformed data {
#include include/sides_summary.stan
  array[N] int low;
  int L = 0;
  for (n in 1:N) {
    if (count[n] <= 1 && count[N + n] <= 1) {
      L += 1;
      low[L] = n;
    }
  }
  array[L] int low_home = low[1:L];
  array[L] int low_away;
  for (l in 1:L) {
    low_away[l] = N + low[l];
  }
}
parameters {
#include include/sides_parameters.stan
}
model {
#include include/sides_hierarchy.stan
  vector[2 * N] eta = log_mean;
#include include/sides_likelihood.stan
  target += sum(log1p(tie * ((inv_logit(log_step[low_home]) - counts[low_home])
                             .* (inv_logit(log_step[low_away]) - counts[low_away]))));
}
