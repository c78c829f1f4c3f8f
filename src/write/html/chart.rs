//! A histogram of one group's scores, as SVG. Floating point only places the shapes: each number
//! that is printed is exact. Widths are percentages, so that text keeps its size on a phone.

use std::io::{self, Write};

use crate::value::{Kind, Number, Scalar, Style};

const MOST_BARS: usize = 24;
/// Fewer bars than this stand in the middle, and are not stretched across the chart.
const FEWEST_SLOTS: usize = 3;
/// The characters of all the labels under the axis, if they are to fit a phone.
const AXIS_ROOM: usize = 40;
/// A longer label at an end of the axis would reach past the margin of the paper.
const LONGEST_CENTRED: usize = 7;
const TALLEST: f64 = 96.0;
const BASE: f64 = 132.0;
const DAY: i64 = 86_400;

/// A round width for the bars: `units` times ten to the `power`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Step {
    units: i64,
    power: i32,
}

impl Step {
    fn at_least(least: f64, kind: Kind) -> Self {
        let decimal = |unit: i64| {
            let power = (least / unit as f64).log10().floor() as i32;
            [1, 2, 5, 10].map(|units| Self { units: units * unit, power })
        };
        let clock = [1, 2, 5, 10, 15, 30].into_iter();
        let clock = clock.clone().chain(clock.map(|minutes| minutes * 60));
        let clock = clock.chain([1, 2, 3, 6, 12, 24].map(|hours| hours * 3600));
        let mut clock = clock.map(|units| Self { units, power: 0 });
        let is_enough = |step: &Self| step.width() >= least;
        let step = match kind {
            Kind::Number | Kind::Truth => decimal(1).into_iter().find(is_enough),
            _ if least < 1.0 => decimal(1).into_iter().find(is_enough),
            _ => clock.find(is_enough).or(decimal(DAY).into_iter().find(is_enough)),
        };
        step.unwrap_or(decimal(1)[3])
    }

    fn width(self) -> f64 {
        self.units as f64 * 10_f64.powi(self.power)
    }

    /// How many steps reach `score`. A score on an edge must not slip into the bar below.
    fn reach(self, score: f64) -> f64 {
        let steps = score / self.width();
        if (steps - steps.round()).abs() < 1e-5 { steps.round() } else { steps }
    }

    fn label(self, steps: i64, kind: Kind) -> String {
        let unit = Number::decimal("1".bytes(), self.power.into());
        let amount = unit.and_then(|unit| {
            unit.times(&Number::wide(i128::from(steps) * i128::from(self.units), 1))
        });
        amount
            .map_or_else(|_| String::new(), |amount| Scalar::new(kind, amount).shown(Style::PLAIN))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Bar {
    kept: usize,
    all: usize,
}

pub(super) struct Histogram {
    kind: Kind,
    step: Step,
    /// The first bar's lower edge, in steps.
    first: i64,
    /// Half a bar when each bar holds just one score, which then stands under its middle.
    shift: f64,
    bars: Vec<Bar>,
}

impl Histogram {
    /// `ties` are scores with their numbers of rows, best first, and the first `kept` rows made
    /// the cut. None if the scores are too large to draw.
    pub(super) fn new(ties: &[(f64, usize)], mut kept: usize, kind: Kind) -> Option<Self> {
        let scores = || ties.iter().map(|&(score, _)| score);
        let low = scores().reduce(f64::min)?;
        let high = scores().reduce(f64::max)?;
        let size = low.abs().max(high.abs());
        if !scores().all(|score| score.abs() < 1e300) {
            return None;
        }
        let all_divide = |unit: f64| scores().all(|score| score % unit == 0.0);
        let grain = match kind {
            Kind::Date if all_divide(DAY as f64) => DAY as f64,
            _ if all_divide(1.0) => 1.0,
            _ if low == high => size / 100.0,
            _ => 1e-300,
        };
        let most_bars = (2 * ties.len()).clamp(10, MOST_BARS);
        let least = (high - low) / (most_bars - 1) as f64;
        let step = Step::at_least(least.max(grain).max(size * 1e-9), kind);
        let bar_of = |score: f64| step.reach(score).floor() as i64;
        let first = bar_of(low);
        let mut bars = vec![Bar::default(); (bar_of(high) - first + 1) as usize];
        for &(score, rows) in ties {
            let bar = &mut bars[(bar_of(score) - first) as usize];
            bar.all += rows;
            bar.kept += rows.min(kept);
            kept -= rows.min(kept);
        }
        let on_edges = scores().all(|score| step.reach(score).fract() == 0.0);
        let shift = if on_edges { 0.5 } else { 0.0 };
        Some(Self { kind, step, first, shift, bars })
    }

    fn bar_width(&self) -> f64 {
        100.0 / self.bars.len().max(FEWEST_SLOTS) as f64
    }

    /// The percentage of the chart's width at which `bars` bars end.
    fn x(&self, bars: f64) -> f64 {
        50.0 + (bars - self.bars.len() as f64 / 2.0) * self.bar_width()
    }

    /// `cutoff` is a score and its text. That and `description` are HTML.
    pub(super) fn write(
        &self,
        out: &mut dyn Write,
        description: &str,
        cutoff: Option<(f64, &str)>,
        decimal_mark: u8,
    ) -> io::Result<()> {
        writeln!(out, r#"<svg height="{}" role="img" aria-label="{description}">"#, BASE + 26.0)?;
        if let Some((score, text)) = cutoff {
            let x = self.x(self.step.reach(score) - self.first as f64 + self.shift);
            let anchor = anchor(x);
            writeln!(
                out,
                r#"<line class="cutoff" x1="{x:.2}%" x2="{x:.2}%" y1="16" y2="{}"/>"#,
                BASE + 6.0
            )?;
            writeln!(
                out,
                r#"<text class="cutoff" x="{x:.2}%" y="11" text-anchor="{anchor}">cutoff {text}</text>"#
            )?;
        }
        self.write_bars(out)?;
        self.write_axis(out, decimal_mark)?;
        writeln!(out, "</svg>")
    }

    fn write_bars(&self, out: &mut dyn Write) -> io::Result<()> {
        let most = self.bars.iter().map(|bar| bar.all).max().unwrap_or(1);
        let height = |count: usize| (TALLEST * count as f64 / most as f64).max(count.min(1) as f64);
        let width = 0.9 * self.bar_width();
        // Long counts would run into each other, so then only the tallest bar has one.
        let counts_fit = most.to_string().len() * self.bars.len() <= 2 * MOST_BARS;
        let tallest = self.bars.iter().position(|bar| bar.all == most);
        for (place, bar) in self.bars.iter().enumerate().filter(|(_, bar)| bar.all > 0) {
            let (x, middle) = (self.x(place as f64 + 0.05), self.x(place as f64 + 0.5));
            let mut y = BASE;
            for (class, count) in [("rest", bar.all - bar.kept), ("kept", bar.kept)] {
                let height = height(count);
                y -= height;
                if count > 0 {
                    writeln!(
                        out,
                        r#"<rect class="{class}" x="{x:.2}%" y="{y:.1}" width="{width:.2}%" height="{height:.1}"/>"#
                    )?;
                }
            }
            if counts_fit || tallest == Some(place) {
                writeln!(
                    out,
                    r#"<text class="bar-count" x="{middle:.2}%" y="{:.1}">{}</text>"#,
                    y - 4.0,
                    bar.all
                )?;
            }
        }
        Ok(())
    }

    fn write_axis(&self, out: &mut dyn Write, decimal_mark: u8) -> io::Result<()> {
        writeln!(out, r#"<line x2="100%" y1="{BASE}" y2="{BASE}"/>"#)?;
        for (steps, label) in self.ticks() {
            let x = self.x((steps - self.first) as f64 + self.shift);
            write!(out, r#"<line x1="{x:.2}%" x2="{x:.2}%" y1="{BASE}" y2="{}"/>"#, BASE + 4.0)?;
            let anchor = if label.len() > LONGEST_CENTRED { anchor(x) } else { "middle" };
            let (y, label) =
                (BASE + 18.0, label.replace('.', &char::from(decimal_mark).to_string()));
            writeln!(out, r#"<text x="{x:.2}%" y="{y}" text-anchor="{anchor}">{label}</text>"#)?;
        }
        Ok(())
    }

    fn ticks(&self) -> Vec<(i64, String)> {
        let edges = self.bars.len() + usize::from(self.shift == 0.0);
        let ticks =
            (self.first..).take(edges).map(|steps| (steps, self.step.label(steps, self.kind)));
        let mut ticks: Vec<_> = ticks.collect();
        let longest = ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0);
        let least = ((longest + 2) * self.bars.len().max(FEWEST_SLOTS)).div_ceil(AXIS_ROOM) as i64;
        let strides =
            if self.step.units % 5 == 0 { [1, 2, 4, 6, 10, 20] } else { [1, 2, 5, 5, 10, 20] };
        let stride = strides.into_iter().find(|&stride| stride >= least).unwrap_or(least);
        // Round labels are better, but two labels matter more.
        let round = ticks.iter().filter(|(steps, _)| steps % stride == 0).count() > 1;
        let origin = if round { 0 } else { self.first };
        ticks.retain(|(steps, _)| (steps - origin) % stride == 0);
        ticks
    }
}

/// The end of a text that is put at `x`, so that all of it is within the chart.
fn anchor(x: f64) -> &'static str {
    match x {
        ..15.0 => "start",
        85.0.. => "end",
        _ => "middle",
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn chart(scores: &[f64], kind: Kind) -> Histogram {
        let ties: Vec<_> = scores.iter().map(|&score| (score, 1)).collect();
        Histogram::new(&ties, 1, kind).unwrap()
    }

    fn drawn(scores: &[f64], kind: Kind) -> (Vec<usize>, String) {
        let chart = chart(scores, kind);
        let labels: Vec<String> = chart.ticks().into_iter().map(|(_, label)| label).collect();
        (chart.bars.iter().map(|bar| bar.all).collect(), labels.join(" "))
    }

    #[test]
    fn bars_have_round_edges_and_exact_labels() {
        assert_eq!(drawn(&[3.0, 1.0, 1.0], Kind::Number), (vec![2, 0, 1], "1 2 3".into()));
        assert_eq!(
            drawn(&[0.7, 0.3, 0.1], Kind::Number),
            (vec![1, 0, 1, 0, 0, 0, 1], "0.1 0.2 0.3 0.4 0.5 0.6 0.7".into())
        );
        assert_eq!(drawn(&[1.0, 0.0], Kind::Truth), (vec![1, 1], "false true".into()));
        assert_eq!(drawn(&[61.0, 290.0], Kind::Duration).1, "1:00 2:00 3:00 4:00 5:00");
        assert_eq!(drawn(&[0.0, 86_400.0], Kind::Date).1, "1970-01-01 1970-01-02");
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn any_scores_fill_a_few_bars(
            marks in prop::collection::vec(-1000..1000, 1..40),
            power in -320..290,
            base in prop::sample::select(vec![0.0, 0.3, 1e9, -1e18]),
            kind in prop::sample::select(vec![Kind::Number, Kind::Duration, Kind::Date]),
        ) {
            let scores: Vec<f64> = marks.iter().map(|&mark| base + f64::from(mark) * 10_f64.powi(power)).collect();
            let chart = chart(&scores, kind);
            prop_assert!(chart.bars.len() <= MOST_BARS + 1);
            prop_assert_eq!(chart.bars.iter().map(|bar| bar.all).sum::<usize>(), scores.len());
            prop_assert_eq!(chart.bars.iter().map(|bar| bar.kept).sum::<usize>(), 1);
            prop_assert!(!chart.ticks().is_empty());
        }
    }
}
