"""TOPOGRAPH: oncologists' tiers of approval, efficacy and resistance."""
