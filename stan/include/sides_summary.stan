  int K = max(max(count), 1);
  vector[K] steps = linspaced_vector(K, 0, K - 1);
  vector[K] above = zeros_vector(K); // how many counts exceed each step
  for (y in count) {
    above[1:y] += 1;
  }
  vector[2 * N] counts = to_vector(count);
  // A binomial must have room for every count, and for well over every mean.
  real least = -1 / fmax(K, 2.5 * exp(max(typical)));
