"""From a Doc to the arrays that the network reads."""
