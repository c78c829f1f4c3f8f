//! Rules that cannot mean what they say, and the checks on formulas.
