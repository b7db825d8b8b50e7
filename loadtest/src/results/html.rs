//! The report as one HTML file that loads nothing and runs nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::figures::rounded;
use super::plot::{Line, plot};
use super::{Cost, Histogram, Results, Second, text};

pub fn report(results: &Results) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                title { "flagfall load test" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { "flagfall load test" }
                p.(if results.failures().is_empty() { "passed" } else { "failed" }) { (text::verdict(results)) }
                @for warning in results.warnings() { p.warning { "Warning: " (warning) "." } }
                (figures(results))
                (plots(results))
                (tables(results))
                h2 { "Scenario" }
                pre { (serde_json::to_string_pretty(&results.scenario).expect("a scenario is plain data")) }
            }
        }
    };
    page.into_string()
}

fn figures(results: &Results) -> Markup {
    html! {
        div.figures {
            @for section in results.sections() {
                section {
                    h2 { (section.title) }
                    table {
                        @for (name, value) in section.figures.iter().filter(|(_, value)| value.is_finite()) {
                            tr { th scope="row" { (name) } td { (rounded(*value)) } }
                        }
                    }
                }
            }
        }
    }
}

fn plots(results: &Results) -> Markup {
    let line = |name, value: &dyn Fn(&Second) -> f64| (name, results.tally.seconds.iter().map(value).collect());
    let percentiles = |times: fn(&Second) -> &Histogram| -> [Line; 3] {
        let percentiles = [("p50", 50.0), ("p95", 95.0), ("p99", 99.0)];
        percentiles.map(|(name, percent)| line(name, &|second| times(second).percentile_ms(percent)))
    };
    let memory = |name, roles| (name, results.memory_kib(roles).into_iter().map(|kib| kib as f64 / 1_024.0).collect());
    let troubles = [
        line("reconnects", &|second| second.reconnects.count() as f64),
        line("retries", &|second| second.retries as f64),
        line("errors", &|second| second.errors as f64),
    ];
    html! {
        (plot("Throughput, each second:", &[line("moves", &|second| second.moves as f64)]))
        (plot("Move latency, ms:", &percentiles(|second| &second.latency)))
        (plot("Wait for a game, ms:", &percentiles(|second| &second.waits)))
        (plot("Viewers' latency, ms:", &percentiles(|second| &second.views)))
        (plot("Trouble, each second:", &troubles))
        (plot("Memory, MiB:", &[memory("flagfall", Cost::FLAGFALL_ROLES), memory("stores", Cost::STORE_ROLES)]))
    }
}

fn tables(results: &Results) -> Markup {
    html! {
        @for table in results.tables() {
            h2 { (table.title) }
            table {
                tr { @for cell in &table.head { th scope="col" { (cell) } } }
                @for row in &table.rows { tr { @for cell in row { td { (cell) } } } }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::tests::part;

    #[test]
    fn what_a_server_or_a_file_said_stays_text() {
        let mut results = part("1/1", &[8]);
        results.tally.problem("<b>", "<script>alert(1)</script>");
        let page = report(&results);
        assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<b>"));
        assert!(page.contains("<polyline"));
    }
}
