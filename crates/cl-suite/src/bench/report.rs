use std::fmt;

use serde::Serialize;

use super::{Ceilings, Measurement};
use crate::check::{DeviceSummary, Status};
use crate::clock;
use crate::text::{self, cell};

/// A benchmark run. It prints as a table, and serialises as the command's JSON.
#[derive(Debug, Serialize)]
pub struct Report {
    /// Where it ran.
    pub device: DeviceSummary,
    /// What that device can do at best.
    pub ceilings: Ceilings,
    /// The cases, in the order that they ran.
    pub cases: Vec<Measurement>,
}

impl Report {
    /// Whether something was timed, and nothing was wrong or regressed.
    pub fn succeeded(&self) -> bool {
        self.cases.iter().any(|case| case.seconds.is_some())
            && !self.cases.iter().any(|case| case.status.is_failure() || case.regressed)
    }

    fn ids_where(&self, holds: impl Fn(&Measurement) -> bool) -> Vec<&str> {
        self.cases.iter().filter(|case| holds(case)).map(|case| case.id.as_str()).collect()
    }

    /// The closing lines: the cases that need a look, by name, and then the counts.
    fn verdict(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.cases.iter().any(|case| case.clock_replaced) {
            lines.push(format!("The device's {}", clock::REPLACED));
        }
        let failed = self.ids_where(|case| case.status.is_failure());
        let regressed = self.ids_where(|case| case.regressed);
        let noisy = self.ids_where(|case| case.too_noisy);
        for (heading, ids) in [("Failed", &failed), ("Regressed", &regressed), ("Too noisy to tell", &noisy)] {
            if !ids.is_empty() {
                lines.push(format!("{heading}: {}", ids.join(", ")));
            }
        }

        let verified = self.ids_where(|case| case.status == Status::Passed).len();
        let unsupported = self.ids_where(|case| case.status == Status::Unsupported).len();
        let compared = self.ids_where(|case| case.seconds.and(case.baseline_seconds).is_some()).len();
        let mut counts = format!("{verified} verified and timed, {} failed", failed.len());
        if unsupported > 0 {
            counts += &format!(", {unsupported} unsupported");
        }
        if compared > 0 {
            counts += &format!(", {} regressed of {compared} compared", regressed.len());
        }
        lines.push(format!("{counts}, {} too noisy to tell", noisy.len()));
        lines
    }
}

impl Measurement {
    /// The rate with its unit, such as `3020 GB/s`.
    pub fn rate_text(&self) -> String {
        cell(self.rate.zip(self.unit), |(rate, unit)| text::rate(rate, unit))
    }

    fn cells(&self) -> [String; 7] {
        let verdict = if self.regressed { " REGRESSED" } else { "" };
        [
            self.id.clone(),
            cell(self.kernel, str::to_owned),
            self.seconds.map_or_else(|| self.status.words().to_owned(), text::time),
            cell(self.spread, |spread| format!("{:.1}%", 100.0 * spread)),
            self.rate_text(),
            cell(self.share_of_ceiling, |share| format!("{share:.2}")),
            cell(self.seconds.zip(self.baseline_seconds), |(now, before)| {
                format!("{:+.1}%{verdict}", 100.0 * (now / before - 1.0))
            }),
        ]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["case", "kernel", "median", "spread", "rate", "of ceiling", "against baseline"];
        let shown = header.len() - usize::from(self.cases.iter().all(|case| case.baseline_seconds.is_none()));
        let rows = self.cases.iter().map(|case| case.cells()[..shown].to_vec());
        write!(f, "{}\n{}\n\n{}", self.device, self.ceilings, text::table(&header[..shown], 2, rows))?;
        for note in text::fallback_notes(self.cases.iter().map(|case| (case.id.clone(), &case.fallbacks))) {
            write!(f, "\n\n{note}")?;
        }
        for case in &self.cases {
            if let Some(message) = &case.message {
                write!(f, "\n\n{}: {}\n{message}", case.status.words(), case.id)?;
            }
        }
        write!(f, "\n\n{}", self.verdict().join("\n"))
    }
}
