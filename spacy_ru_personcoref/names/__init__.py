"""Person names: detection/ finds name tokens, parsing/ builds full names, matching/ and clustering/ group them."""
