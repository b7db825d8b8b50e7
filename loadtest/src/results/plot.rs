//! Lines over the seconds of a run, as inline SVG.

use maud::{Markup, html};

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 180.0;
/// Told apart with any kind of colour blindness.
const COLORS: [&str; 3] = ["#0072b2", "#e69f00", "#cc79a7"];
const GRID_LINES: u8 = 4;

/// A name, and a value for each second.
pub type Line = (&'static str, Vec<f64>);

/// Nothing, if every value is zero.
pub fn plot(title: &str, lines: &[Line]) -> Markup {
    let highest = lines.iter().flat_map(|(_, values)| values).fold(0.0, |highest: f64, &value| highest.max(value));
    if highest == 0.0 {
        return html! {};
    }
    let seconds = lines.iter().map(|(_, values)| values.len()).max().unwrap_or(1);
    let top = round_up(highest);
    let x = |second: usize| WIDTH * second as f64 / seconds as f64;
    let y = |value: f64| HEIGHT * (1.0 - value / top);
    let points = |values: &[f64]| -> String {
        let step = |(second, &value)| format!("{0:.1},{2:.1} {1:.1},{2:.1} ", x(second), x(second + 1), y(value));
        values.iter().enumerate().map(step).collect()
    };
    html! {
        figure {
            figcaption {
                (title)
                @for ((name, _), color) in lines.iter().zip(COLORS) {
                    " " span style={"color:" (color)} { "━ " } (name)
                }
            }
            svg viewBox={"-60 -10 " (WIDTH + 90.0) " " (HEIGHT + 35.0)} role="img" aria-label=(title) {
                @for value in (0..=GRID_LINES).map(|line| top * f64::from(line) / f64::from(GRID_LINES)) {
                    line x2=(WIDTH) y1=(y(value)) y2=(y(value)) {}
                    text x="-8" y=(y(value) + 4.0) text-anchor="end" { (value as f32) }
                }
                @for second in (0..=seconds).step_by(seconds.div_ceil(10)) {
                    text x=(x(second)) y=(HEIGHT + 20.0) text-anchor="middle" { (second) " s" }
                }
                @for ((_, values), color) in lines.iter().zip(COLORS) {
                    polyline points=(points(values)) stroke=(color) {}
                }
            }
        }
    }
}

/// To a number whose quarters are short.
fn round_up(value: f64) -> f64 {
    let magnitude = 10_f64.powf(value.log10().floor());
    [2.0, 4.0, 6.0, 8.0].into_iter().find(|multiple| multiple * magnitude >= value).unwrap_or(10.0) * magnitude
}
