//! The few SVG shapes that the plots need.

use html_escape::encode_text;
use unicode_width::UnicodeWidthStr;

use crate::text::abridged;

pub(super) const INK: &str = "#1f2328";
pub(super) const MUTED: &str = "#59636e";
pub(super) const FAINT: &str = "#e6e9ec";

type Point = (f64, f64);

pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

pub(super) struct Canvas(String);

impl Canvas {
    /// A white page, which reads the same in a dark theme, with a title above and a caption below.
    pub(super) fn new((width, height): Point, title: &str, caption: &str) -> Self {
        let (short_title, foot) = (abridged(title, 80), height - 12.0);
        let [title, short_title, caption] = [title, &short_title, caption].map(encode_text);
        Self(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="13">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="white"/>
<text x="16" y="28" fill="{INK}" font-size="15" font-weight="bold">{short_title}</text>
<text x="16" y="{foot}" fill="{MUTED}" font-size="11">{caption}</text>
"#
        ))
    }

    /// A generous guess, since the reader's browser chooses the font.
    pub(super) fn width_of(text: &str) -> f64 {
        7.4 * text.width() as f64
    }

    fn add(&mut self, element: &str) {
        self.0.extend([element, "\n"]);
    }

    pub(super) fn text(&mut self, (x, y): Point, anchor: Anchor, colour: &str, text: &str) {
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        let text = encode_text(text);
        self.add(&format!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{colour}">{text}</text>"#
        ));
    }

    pub(super) fn line(&mut self, points: &[Point], colour: &str, width: f64) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let points = points.join(" ");
        self.add(&format!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#
        ));
    }

    /// A level or upright line with a short stroke across each end.
    pub(super) fn whisker(&mut self, from: Point, to: Point, colour: &str) {
        let (dx, dy) = if from.1 == to.1 { (0.0, 4.0) } else { (4.0, 0.0) };
        let cap = |(x, y): Point| [(x - dx, y - dy), (x + dx, y + dy)];
        self.line(&[&cap(from)[..], &[from, to], &cap(to)].concat(), colour, 1.0);
    }

    pub(super) fn bar(&mut self, (x, y): Point, (width, height): Point, colour: &str) {
        self.add(&format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height}" fill="{colour}"/>"#
        ));
    }

    pub(super) fn dot(&mut self, (x, y): Point, colour: &str) {
        self.add(&format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{colour}"/>"#));
    }

    pub(super) fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}
