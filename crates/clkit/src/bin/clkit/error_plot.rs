//! A comparison's errors as a picture. The cells are one PNG of bounded size, so that any array gives a small file.

use std::fmt::Write as _;
use std::io::Write;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use cl_verify::{Comparison, ErrorMap, MapCell};
use quick_xml::escape::escape;

use crate::picture::{self, Colour};

/// The pixels that the cells fill along a side, and the most that one cell takes.
const SIDE: usize = 640;
const MAX_CELL_PIXELS: usize = 40;
/// A vector of more cells than this is folded into rows.
const LONGEST_STRIP: usize = 64;

const RIGHT: Colour = [238, 241, 244];
const NOT_FINITE: Colour = [0, 110, 230];
/// The smallest error, the middle and the largest. Lightness falls steadily, so the order survives grey print.
const RAMP: [Colour; 3] = [[253, 196, 90], [222, 70, 45], [80, 0, 40]];
const SHADES: u8 = 32;
/// Errors that are this many times smaller than the largest share the lightest shade.
const WIDEST_RANGE: f64 = 1e6;

const LEFT: usize = 96;
const TOP: usize = 84;
const LEGEND_HEIGHT: usize = 160;
const LINE_HEIGHT: usize = 18;
/// The characters of a hint that fit on a line.
const LINE_CHARACTERS: usize = 115;

/// One direction of the picture.
#[derive(Clone, Copy)]
struct Axis {
    cells: usize,
    /// How far the index moves from one cell to the next.
    step: usize,
}

impl Axis {
    fn cell_pixels(self) -> usize {
        (SIDE / self.cells).clamp(1, MAX_CELL_PIXELS)
    }

    fn pixels(self) -> usize {
        self.cells * self.cell_pixels()
    }

    /// Where some cells start, in pixels and as an index. They are a power of two apart, as tiles are.
    fn ticks(self) -> impl Iterator<Item = (usize, usize)> {
        let apart = 56usize.div_ceil(self.cell_pixels()).next_power_of_two();
        (0..self.cells).step_by(apart).map(move |cell| (cell * self.cell_pixels(), cell * self.step))
    }
}

pub(crate) struct ErrorPlot<'a> {
    comparison: &'a Comparison,
    cells: &'a [MapCell],
    down: Axis,
    across: Axis,
    /// How the axes are to be read.
    caption: String,
    /// The errors of the lightest and the darkest shade; `None` if no error is finite and above zero.
    range: Option<(f64, f64)>,
}

impl<'a> ErrorPlot<'a> {
    pub(crate) fn new(comparison: &'a Comparison) -> Self {
        let cells = comparison.map().map_or(&[][..], ErrorMap::cells);
        let errors = || cells.iter().map(|cell| cell.largest_error).filter(|error| error.is_finite() && *error > 0.0);
        let range = errors().reduce(f64::min).zip(errors().reduce(f64::max));
        let blank = Axis { cells: 4, step: 0 };
        let (down, across, caption) =
            comparison.map().map_or((blank, blank, "No element is wrong".to_owned()), lay_out);
        let range = range.map(|(low, high)| (low.max(high / WIDEST_RANGE), high));
        Self { comparison, cells, down, across, caption, range }
    }

    /// An index into the palette: the shades, then right, not finite, and past the end of a folded vector.
    fn shade(&self, cell: usize) -> u8 {
        match (self.cells.get(cell), self.range) {
            (None, _) if !self.cells.is_empty() => SHADES + 2,
            (None | Some(MapCell { mismatches: 0, .. }), _) => SHADES,
            (Some(cell), _) if cell.largest_error.is_infinite() => SHADES + 1,
            (Some(cell), Some((low, high))) if low < high => {
                ((cell.largest_error / low).ln() / (high / low).ln() * f64::from(SHADES - 1)).round() as u8
            }
            _ => SHADES - 1,
        }
    }

    /// The cells alone.
    pub(crate) fn write_png(&self, writer: &mut dyn Write) -> Result<()> {
        let pixel = |y: usize, x: usize| {
            let (row, column) = (y / self.down.cell_pixels(), x / self.across.cell_pixels());
            self.shade(row * self.across.cells + column)
        };
        let palette = (0..SHADES).map(colour).chain([RIGHT, NOT_FINITE, [255; 3]]);
        picture::write_png(writer, (self.across.pixels(), self.down.pixels()), palette, pixel)
    }

    /// The cells with the verdict, axes, a legend and the hints.
    pub(crate) fn write_svg(&self, writer: &mut dyn Write) -> Result<()> {
        let (width, height) = (self.across.pixels(), self.down.pixels());
        let hints: Vec<_> = self.comparison.hints().iter().flat_map(|hint| wrap(&format!("Hint: {hint}"))).collect();
        let below = height.max(LEGEND_HEIGHT + 84) + 28;
        let (full_width, full_height) = (LEFT + SIDE + 170, TOP + below + hints.len() * LINE_HEIGHT);
        let mut png = Vec::new();
        self.write_png(&mut png)?;

        let report = self.comparison.to_string();
        let (verdict, caption, png) =
            (escape(report.lines().next().unwrap_or("")), &self.caption, BASE64_STANDARD.encode(png));
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{full_width}" height="{full_height}" viewBox="0 0 {full_width} {full_height}" font-family="sans-serif" font-size="12">
<rect width="{full_width}" height="{full_height}" fill="white"/>
<text x="16" y="26" font-size="16">{verdict}</text>
<text x="16" y="46">{caption}</text>
<g transform="translate({LEFT} {TOP})">
<image width="{width}" height="{height}" image-rendering="optimizeSpeed" style="image-rendering:pixelated" xlink:href="data:image/png;base64,{png}"/>
"#
        );
        if !self.cells.is_empty() {
            self.draw_axes(&mut svg)?;
            self.draw_legend(&mut svg, width + 24)?;
        }
        for (number, line) in hints.iter().enumerate() {
            writeln!(svg, r#"<text x="-{}" y="{}">{}</text>"#, LEFT - 16, below + number * LINE_HEIGHT, escape(line))?;
        }
        Ok(writeln!(writer, "{svg}</g>\n</svg>")?)
    }

    fn draw_axes(&self, svg: &mut String) -> std::fmt::Result {
        for (y, index) in self.down.ticks() {
            writeln!(
                svg,
                r#"<path d="M-6 {y}h5" stroke="gray"/><text x="-9" y="{}" text-anchor="end">{index}</text>"#,
                y + 4
            )?;
        }
        for (x, index) in self.across.ticks() {
            writeln!(
                svg,
                r#"<path d="M{x} -6v5" stroke="gray"/><text x="{x}" y="-10" text-anchor="middle">{index}</text>"#
            )?;
        }
        Ok(())
    }

    fn draw_legend(&self, svg: &mut String, x: usize) -> std::fmt::Result {
        // Each swatch has its top, its height and its colour; each label its baseline.
        let (mut swatches, mut labels) = (vec![(0, 16, RIGHT)], vec![(12, "right".to_owned())]);
        if self.cells.iter().any(|cell| cell.largest_error.is_infinite()) {
            swatches.push((24, 16, NOT_FINITE));
            labels.push((36, "NaN or infinite".to_owned()));
        }
        let top = 24 * swatches.len();
        match self.range {
            Some((low, high)) if low < high => {
                // Each runs to the bottom, under the next, so that no seam shows.
                for step in 0..SHADES {
                    let y = usize::from(step) * LEGEND_HEIGHT / usize::from(SHADES);
                    swatches.push((top + y, LEGEND_HEIGHT - y, colour(SHADES - 1 - step)));
                }
                labels.push((top + 10, format!("off by {}", picture::label(high))));
                labels.push((top + LEGEND_HEIGHT / 2 + 4, picture::label(low.sqrt() * high.sqrt())));
                labels.push((top + LEGEND_HEIGHT, format!("{} or less", picture::label(low))));
            }
            _ if self.cells.iter().any(|cell| cell.mismatches > 0 && cell.largest_error.is_finite()) => {
                swatches.push((top, 16, colour(SHADES - 1)));
                labels.push((
                    top + 12,
                    self.range.map_or("other bits".to_owned(), |(_, high)| format!("off by {}", picture::label(high))),
                ));
            }
            _ => {}
        }
        for (y, height, [red, green, blue]) in swatches {
            writeln!(svg, r#"<rect x="{x}" y="{y}" width="16" height="{height}" fill="rgb({red},{green},{blue})"/>"#)?;
        }
        labels.iter().try_for_each(|(y, text)| writeln!(svg, r#"<text x="{}" y="{y}">{text}</text>"#, x + 22))
    }
}

/// The axes down and across, and how to read them.
fn lay_out(map: &ErrorMap) -> (Axis, Axis, String) {
    let ((rows, columns), (height, width), (down, across)) = (map.extent(), map.cell_size(), map.grid_size());
    let each = |size: String| match height * width {
        1 => String::new(),
        _ => format!("; each dot shows the largest error among {size} elements"),
    };
    if rows > 1 {
        let caption = format!("{rows} rows by {columns} columns{}", each(format!("{height} x {width}")));
        return (Axis { cells: down, step: height }, Axis { cells: across, step: width }, caption);
    }
    let fold =
        if across <= LONGEST_STRIP { across } else { (across - 1).isqrt().saturating_add(1).next_power_of_two() };
    let caption = format!("An element's index is the number at the left plus the one above{}", each(width.to_string()));
    (Axis { cells: across.div_ceil(fold), step: fold * width }, Axis { cells: fold, step: width }, caption)
}

fn colour(shade: u8) -> Colour {
    picture::along_ramp(&RAMP, shade, SHADES)
}

/// SVG does not break lines by itself.
fn wrap(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < LINE_CHARACTERS) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
