"""The one model of evidence: alterations, profiles, regimens and claims, and when they match."""
