use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use crate::Point;

/// Two of Okabe and Ito's colours, which colour-blind readers can tell apart.
const OURS: RGBColor = RGBColor(0, 114, 178);
const PEERS: RGBColor = RGBColor(230, 159, 0);

pub(crate) fn draw(path: &Path, device: &str, points: &[Point]) -> Result<()> {
    let ours: Vec<_> = points.iter().map(|point| (point.width as f64, point.share_of_copy)).collect();
    let peers: Vec<_> =
        points.iter().filter_map(|point| Some((point.width as f64, point.peer_share_of_copy?))).collect();
    let widest = ours.iter().map(|&(width, _)| width).fold(1.0, f64::max);
    let highest = ours.iter().chain(&peers).map(|&(_, share)| share).fold(1.0, f64::max);

    let area = SVGBackend::new(path, (900, 460)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(format!("Hadamard rows on {device}"), ("sans-serif", 20))
        .margin(16)
        .x_label_area_size(48)
        .y_label_area_size(56)
        .build_cartesian_2d(0.0..widest * 1.025, 0.0..highest * 1.05)?;
    (chart.configure_mesh().max_light_lines(0).bold_line_style(BLACK.mix(0.1)).label_style(("sans-serif", 16)))
        .x_label_formatter(&|width| format!("{width:.0}"))
        .x_desc("width")
        .y_desc("share of a copy's rate")
        .draw()?;
    for (name, colour, series) in [("clkit", OURS, ours), ("PyTorch's two products", PEERS, peers)] {
        if !series.is_empty() {
            let dots = series.into_iter().map(|position| Circle::new(position, 3, colour.filled()));
            chart.draw_series(dots)?.label(name).legend(move |position| Circle::new(position, 3, colour.filled()));
        }
    }
    (chart.configure_series_labels().position(SeriesLabelPosition::LowerLeft).label_font(("sans-serif", 16)))
        .background_style(WHITE)
        .border_style(BLACK.mix(0.3))
        .draw()?;
    Ok(area.present()?)
}
