use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use crate::{DECADES, Point};

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
];

fn ratio_label(decades: f64) -> String {
    let ratio = match decades.abs().round() as usize {
        power @ ..=1 => 10usize.pow(power as u32).to_string(),
        power => format!("10{}", ['²', '³', '⁴', '⁵', '⁶', '⁷'][power.min(7) - 2]),
    };
    if decades < 0.0 { format!("1:{ratio}") } else { format!("{ratio}:1") }
}

pub(crate) fn draw(path: &Path, device: &str, series: &[(String, Vec<Point>)]) -> Result<()> {
    let highest = series.iter().flat_map(|(_, points)| points).map(|point| point.share_of_copy).fold(1.0, f64::max);
    let area = SVGBackend::new(path, (900, 460)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(format!("Transposing random shapes on {device}"), ("sans-serif", 20))
        .margin(16)
        .x_label_area_size(48)
        .y_label_area_size(56)
        .build_cartesian_2d(-DECADES - 0.4..DECADES + 0.4, 0.0..highest * 1.05)?;
    (chart.configure_mesh().max_light_lines(0).bold_line_style(BLACK.mix(0.1)).label_style(("sans-serif", 16)))
        .x_labels(15)
        .x_label_formatter(&|&decades| ratio_label(decades))
        .x_desc("rows : columns")
        .y_desc("share of a copy's rate")
        .draw()?;
    for ((name, points), colour) in series.iter().zip(COLOURS.into_iter().cycle()) {
        let dot = move |position| Circle::new(position, 3, colour.filled());
        let position = |point: &Point| ((point.rows as f64 / point.columns as f64).log10(), point.share_of_copy);
        let dots = points.iter().map(|point| Circle::new(position(point), 3, colour.filled()));
        chart.draw_series(dots)?.label(name).legend(dot);
    }
    (chart.configure_series_labels().position(SeriesLabelPosition::LowerRight).label_font(("sans-serif", 16)))
        .background_style(WHITE)
        .border_style(BLACK.mix(0.3))
        .draw()?;
    Ok(area.present()?)
}
