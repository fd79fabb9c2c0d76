//! Figures and tables as people read them.

use std::collections::BTreeMap;

use comfy_table::{CellAlignment, Table};

use crate::Unit;

/// Three significant digits, or more where the number is whole.
fn rounded(value: f64) -> String {
    let decimals = [99.95, 9.995].iter().filter(|&&bound| value < bound).count();
    format!("{value:.decimals$}")
}

pub(crate) fn time(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{} µs", rounded(seconds * 1e6)),
        1e-3..1.0 => format!("{} ms", rounded(seconds * 1e3)),
        _ => format!("{} s", rounded(seconds)),
    }
}

pub(crate) fn rate(rate: f64, unit: Unit) -> String {
    match unit {
        Unit::Bytes => format!("{} GB/s", rounded(rate / 1e9)),
        Unit::Updates if rate >= 1e12 => format!("{} T updates/s", rounded(rate / 1e12)),
        Unit::Updates => format!("{} G updates/s", rounded(rate / 1e9)),
    }
}

/// The cell for a figure that may be missing.
pub(crate) fn cell<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or_else(|| "-".to_owned(), show)
}

/// A table without borders. The first `text_columns` are aligned left, and the figures after them right.
pub(crate) fn table(header: &[&str], text_columns: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if index >= text_columns {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// A paragraph for each distinct reason to fall back. `cases` gives each case's name and its reasons.
pub(crate) fn fallback_notes<'a>(cases: impl IntoIterator<Item = (String, &'a Vec<String>)>) -> Vec<String> {
    let mut cases_by_reason = BTreeMap::<_, Vec<_>>::new();
    for (case, reasons) in cases {
        for reason in reasons {
            cases_by_reason.entry(reason).or_default().push(case.clone());
        }
    }
    let note = |(reason, cases): (_, Vec<String>)| {
        let others = if cases.len() > 1 { format!(" and {} more", cases.len() - 1) } else { String::new() };
        format!("fell back: {}{others}\n{reason}", cases[0])
    };
    cases_by_reason.into_iter().map(note).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits() {
        assert_eq!([time(49.04e-6), time(1.039e-3), time(12.0)], ["49.0 µs", "1.04 ms", "12.0 s"]);
        assert_eq!([rate(3.02e12, Unit::Bytes), rate(1.43e13, Unit::Updates)], ["3020 GB/s", "14.3 T updates/s"]);
    }
}
