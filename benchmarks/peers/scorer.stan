functions {
  vector bound(vector m) {
    vector[4] most;
    for (i in 1:4) most[i] = fmin(0.1, m[i] * (1 - m[i]));
    return most;
  }
}
data {
  int N, J;
  array[N] int y, player;
  array[J] int position;
}
parameters {
  vector<lower=0, upper=1>[4] m;
  vector<lower=0, upper=bound(m)>[4] v;
  vector<lower=0, upper=1>[J] theta;
}
model {
  vector[4] k = m .* (1 - m) ./ v - 1;
  theta ~ beta_proportion(m[position], k[position]);
  y ~ bernoulli(theta[player]);
}
