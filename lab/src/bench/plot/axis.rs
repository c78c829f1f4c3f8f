//! From values to places on the page, and the round values worth marking.

pub(super) struct Axis {
    low: f64,
    high: f64,
    logarithmic: bool,
    /// The places of `low` and `high`.
    span: (f64, f64),
}

impl Axis {
    /// From zero.
    pub(super) fn linear(high: f64, span: (f64, f64)) -> Self {
        Self { low: 0.0, high, logarithmic: false, span }
    }

    pub(super) fn logarithmic(low: f64, high: f64, span: (f64, f64)) -> Self {
        Self { low, high, logarithmic: true, span }
    }

    pub(super) fn place(&self, value: f64) -> f64 {
        let share = match self.logarithmic {
            true => (value / self.low).ln() / (self.high / self.low).ln(),
            false => value / self.high,
        };
        self.span.0 + share * (self.span.1 - self.span.0)
    }

    /// The powers of ten, or up to six steps of 1, 2 or 5 times one.
    pub(super) fn ticks(&self) -> Vec<f64> {
        let within = |tick: &f64| (self.low * 0.999..=self.high * 1.001).contains(tick);
        let powers = (-6..15).map(|exponent| 10f64.powi(exponent));
        if self.logarithmic {
            return powers.filter(within).collect();
        }
        let mut steps = powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]);
        let step = steps.find(|step| step * 6.0 >= self.high).unwrap_or(self.high);
        (0..=6).map(|count| f64::from(count) * step).filter(within).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Axis;

    #[test]
    fn ticks_are_round_and_places_are_to_scale() {
        let linear = Axis::linear(80.0, (100.0, 500.0));
        assert_eq!(linear.ticks(), [0.0, 20.0, 40.0, 60.0, 80.0]);
        assert_eq!(linear.place(20.0), 200.0);
        let upwards = Axis::logarithmic(1.0, 100.0, (300.0, 100.0));
        assert_eq!(upwards.ticks(), [1.0, 10.0, 100.0]);
        assert!((upwards.place(10.0) - 200.0).abs() < 1e-9);
    }
}
