//! The chart of `clkit bench --plot`: one bar a case, as long as its share of the device's ceiling.

use anyhow::Result;
use cl_suite::bench::Report;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const ROW: i32 = 20;
const TOP: i32 = 84;
/// The length of a bar that reaches its ceiling.
const CEILING: i32 = 440;
const LONGEST_SHARE: f64 = 2.0;
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(230, 159, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];

pub(crate) fn svg(report: &Report) -> Result<String> {
    let along = |share: f64| (share.min(LONGEST_SHARE) * f64::from(CEILING)) as i32;
    let longest = report.cases.iter().filter_map(|case| case.share_of_ceiling).fold(1.0, f64::max);
    let left = 24 + 7 * report.cases.iter().map(|case| case.id.len() as i32).max().unwrap_or_default();
    let (figures, bottom) = (left + along(longest) + 12, TOP + ROW * report.cases.len() as i32);
    let font = |size: i32, side| TextStyle::from(("sans-serif", size)).pos(Pos::new(side, VPos::Center));

    let mut text = String::new();
    let canvas = SVGBackend::with_string(&mut text, (figures as u32 + 180, bottom as u32 + 16)).into_drawing_area();
    canvas.fill(&WHITE)?;
    canvas.draw_text(&format!("Share of the ceiling on {}", report.device.name), &font(20, HPos::Left), (12, 20))?;
    canvas.draw_text(&report.ceilings.to_string(), &font(15, HPos::Left), (12, 44))?;
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let x = left + along(share);
        canvas.draw(&PathElement::new([(x, TOP - 4), (x, bottom)], BLACK.mix(if share < 1.0 { 0.15 } else { 0.6 })))?;
        canvas.draw_text(&share.to_string(), &font(14, HPos::Center), (x, TOP - 14))?;
    }
    let algorithms = report.cases.chunk_by(|a, b| a.id.split('/').next() == b.id.split('/').next());
    let coloured =
        algorithms.zip(COLOURS.iter().cycle()).flat_map(|(cases, colour)| cases.iter().map(move |case| (case, colour)));
    for ((case, colour), y) in coloured.zip((TOP + ROW / 2..).step_by(ROW as usize)) {
        canvas.draw_text(&case.id, &font(15, HPos::Right), (left - 8, y))?;
        let label = match case.share_of_ceiling {
            Some(share) => {
                canvas.draw(&Rectangle::new([(left, y - 7), (left + along(share), y + 7)], colour.filled()))?;
                format!("{share:.2}, {}", case.rate_text())
            }
            None => case.status.words().to_owned(),
        };
        canvas.draw_text(&label, &font(15, HPos::Left), (figures, y))?;
    }
    canvas.present()?;
    drop(canvas);
    Ok(text)
}
