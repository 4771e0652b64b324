  vector<multiplier=effect_scale>[C] effect;
  real<lower=0> spread;
  vector<multiplier=spread>[T] lasting_attack, lasting_defence;
  real<lower=-1, upper=1> tie;
  real<lower=least> dispersion;
