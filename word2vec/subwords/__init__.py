"""`subwords=True`: a word's vector is its own plus its n-grams' (Bojanowski et al. 2017)."""
