"""The one comparison: two sets of sites and two baselines in, results and a pruned baseline out.

It knows no kind, no git and no terminal. For it higher is always worse, so a floor's counts are negative.
`comparison.py` is the place to start reading.
"""
