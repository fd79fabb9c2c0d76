//! The distance matrix as a picture. The cells are one PNG of bounded size, so that any graph gives a small file.

use std::fmt::Write as _;
use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use cl_graph_files::Names;
use quick_xml::escape::escape;
use rayon::prelude::*;

use super::Selection;
use super::cells::Cell;
use crate::picture::{self, Colour};

/// The cells' longer side in pixels. With more nodes than this, a pixel shows the mean of a block.
const SIDE: usize = 600;
const MAX_CELL_PIXELS: usize = 60;
/// Finer shades than these cannot be told apart, and compress worse.
const SHADES: u8 = 64;
/// Near to far. Lightness falls steadily, so the order survives grey print and colour blindness.
const RAMP: [Colour; 5] = [[255, 247, 200], [150, 214, 170], [52, 165, 184], [38, 92, 160], [28, 24, 84]];
const UNREACHABLE: Colour = [204, 196, 196];

const LABEL_PITCH: usize = 14;
const MAX_LABEL_CHARACTERS: usize = 22;
/// A cell with this many pixels a side shows its number.
const NUMBERED_CELL_PIXELS: usize = 44;
const LEGEND_HEIGHT: usize = 200;

/// One axis: the nodes, the blocks that they fall in, and each block's pixels.
struct Axis<'a> {
    nodes: &'a [usize],
    blocks: usize,
    block_pixels: usize,
}

impl<'a> Axis<'a> {
    fn new(nodes: &'a [usize]) -> Self {
        let blocks = nodes.len().clamp(1, SIDE);
        Self { nodes, blocks, block_pixels: (SIDE / blocks).min(MAX_CELL_PIXELS) }
    }

    fn pixels(&self) -> usize {
        self.blocks * self.block_pixels
    }

    /// The places of a block's nodes among all.
    fn block(&self, index: usize) -> Range<usize> {
        index * self.nodes.len() / self.blocks..(index + 1) * self.nodes.len() / self.blocks
    }

    /// The names that there is room for, each with its place in pixels.
    fn labels(&self, names: &Names) -> Vec<(usize, String)> {
        let count = self.nodes.len();
        let step =
            if self.block_pixels >= LABEL_PITCH { 1 } else { (2 * LABEL_PITCH * count).div_ceil(self.pixels()).max(1) };
        let label =
            |index: usize| ((2 * index + 1) * self.pixels() / (2 * count), shortened(&names.get(self.nodes[index])));
        (0..count).step_by(step).map(label).collect()
    }
}

/// The picture's blocks, while the table's rows arrive.
pub(super) struct Means<'a> {
    rows: Axis<'a>,
    columns: Axis<'a>,
    /// Each block's reachable pairs, and the sum of their distances over its area, which cannot overflow.
    sums: Vec<(usize, f64)>,
}

impl<'a> Means<'a> {
    pub(super) fn new(selection: &'a Selection) -> Self {
        let (rows, columns) = (Axis::new(&selection.origins), Axis::new(&selection.destinations));
        Self { sums: vec![(0, 0.0); rows.blocks * columns.blocks], rows, columns }
    }

    pub(super) fn add_rows<T: Cell>(&mut self, first_row: usize, cells: &[T]) {
        let Self { rows, columns, sums } = self;
        let width = columns.nodes.len();
        sums.par_chunks_mut(columns.blocks).enumerate().for_each(|(index, sums)| {
            let block_rows = rows.block(index);
            let arrived = block_rows.start.max(first_row)..block_rows.end.min(first_row + cells.len() / width);
            for row in arrived.map(|row| &cells[(row - first_row) * width..][..width]) {
                for (index, (count, sum)) in sums.iter_mut().enumerate() {
                    let area = (block_rows.len() * columns.block(index).len()) as f64;
                    for distance in row[columns.block(index)].iter().filter_map(|cell| cell.total()) {
                        (*count, *sum) = (*count + 1, *sum + distance.to_f64() / area);
                    }
                }
            }
        });
    }
}

pub(super) struct HeatMap<'a> {
    rows: Axis<'a>,
    columns: Axis<'a>,
    /// Each block's mean distance; `None` where most of its pairs are unreachable.
    means: Vec<Option<f64>>,
    range: (f64, f64),
}

impl<'a> HeatMap<'a> {
    pub(super) fn new(Means { rows, columns, sums }: Means<'a>) -> Self {
        let mean = |(index, &(count, sum)): (usize, &(usize, f64))| {
            let area = rows.block(index / columns.blocks).len() * columns.block(index % columns.blocks).len();
            (count > 0 && 2 * count >= area).then(|| sum * (area as f64 / count as f64))
        };
        let means: Vec<Option<f64>> = sums.iter().enumerate().map(mean).collect();
        let range = means.iter().flatten().fold((0f64, 0f64), |(low, high), &mean| (low.min(mean), high.max(mean)));
        Self { rows, columns, means, range }
    }

    /// An index into the palette, whose last colour is for unreachable pairs.
    fn shade(&self, mean: Option<f64>) -> u8 {
        let (low, high) = self.range;
        mean.map_or(SHADES, |mean| {
            ((mean / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0) * f64::from(SHADES - 1)).round() as u8
        })
    }

    /// The cells alone.
    pub(super) fn write_png(&self, writer: &mut dyn Write) -> Result<()> {
        let pixel = |y: usize, x: usize| {
            let (row, column) = (y / self.rows.block_pixels, x / self.columns.block_pixels);
            self.shade(self.means[row * self.columns.blocks + column])
        };
        let palette = (0..SHADES).map(colour).chain([UNREACHABLE]);
        picture::write_png(writer, (self.columns.pixels(), self.rows.pixels()), palette, pixel)
    }

    /// The cells with a title, names and a legend.
    pub(super) fn write_svg(&self, writer: &mut dyn Write, names: &Names) -> Result<()> {
        let (row_labels, column_labels) = (self.rows.labels(names), self.columns.labels(names));
        let room =
            |labels: &[(usize, String)]| 7 * labels.iter().map(|(_, name)| name.chars().count()).max().unwrap_or(0);
        let (left, top) = (24 + room(&row_labels), 72 + room(&column_labels));
        let (width, height) = (self.columns.pixels(), self.rows.pixels());
        let (full_width, full_height) = ((left + width + 150).max(440), top + height.max(LEGEND_HEIGHT + 40) + 16);
        let mut png = Vec::new();
        self.write_png(&mut png)?;

        let (origins, destinations) = (self.rows.nodes.len(), self.columns.nodes.len());
        let blocks = if origins.max(destinations) > SIDE { "; each dot is the mean of a block" } else { "" };
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{full_width}" height="{full_height}" viewBox="0 0 {full_width} {full_height}" font-family="sans-serif" font-size="11">
<rect width="{full_width}" height="{full_height}" fill="white"/>
<text x="16" y="26" font-size="16">Shortest distances</text>
<text x="16" y="44">From row to column, {origins} by {destinations}{blocks}</text>
<g transform="translate({left} {top})">
<image width="{width}" height="{height}" style="image-rendering:pixelated" xlink:href="data:image/png;base64,{}"/>
"#,
            BASE64_STANDARD.encode(png)
        );
        for (y, name) in row_labels {
            writeln!(svg, r#"<text x="-6" y="{}" text-anchor="end">{}</text>"#, y + 4, escape(name))?;
        }
        for (x, name) in column_labels {
            writeln!(svg, r#"<text transform="translate({} -6) rotate(-90)">{}</text>"#, x + 4, escape(name))?;
        }
        self.draw_numbers(&mut svg)?;
        self.draw_legend(&mut svg, width + 20)?;
        Ok(writeln!(writer, "{svg}</g>\n</svg>")?)
    }

    fn draw_numbers(&self, svg: &mut String) -> std::fmt::Result {
        let (width, height) = (self.columns.block_pixels, self.rows.block_pixels);
        if width.min(height) < NUMBERED_CELL_PIXELS {
            return Ok(());
        }
        for (index, mean) in self.means.iter().enumerate().filter_map(|(index, mean)| Some((index, (*mean)?))) {
            let (x, y) = (
                index % self.columns.blocks * width + width / 2,
                index / self.columns.blocks * height + height / 2 + 4,
            );
            let ink = if self.shade(Some(mean)) > SHADES / 2 { "white" } else { "black" };
            writeln!(
                svg,
                r#"<text x="{x}" y="{y}" text-anchor="middle" fill="{ink}">{}</text>"#,
                picture::label(mean)
            )?;
        }
        Ok(())
    }

    fn draw_legend(&self, svg: &mut String, x: usize) -> std::fmt::Result {
        let mut swatch = |y: usize, height: usize, [red, green, blue]: [u8; 3]| {
            writeln!(svg, r#"<rect x="{x}" y="{y}" width="16" height="{height}" fill="rgb({red},{green},{blue})"/>"#)
        };
        // Each runs to the bottom, under the next, so that no seam shows.
        for step in 0..SHADES {
            let y = usize::from(step) * LEGEND_HEIGHT / usize::from(SHADES);
            swatch(y, LEGEND_HEIGHT - y, colour(SHADES - 1 - step))?;
        }
        let (low, high) = self.range;
        let tick = |step: usize| {
            (step * LEGEND_HEIGHT / 4, picture::label(high * (1.0 - step as f64 / 4.0) + low * (step as f64 / 4.0)))
        };
        let mut captions: Vec<(usize, String)> = (0..=4).map(tick).collect();
        if self.means.contains(&None) {
            swatch(LEGEND_HEIGHT + 20, 16, UNREACHABLE)?;
            captions.push((LEGEND_HEIGHT + 28, "unreachable".to_owned()));
        }
        captions.iter().try_for_each(|(y, text)| writeln!(svg, r#"<text x="{}" y="{}">{text}</text>"#, x + 22, y + 4))
    }
}

fn colour(shade: u8) -> Colour {
    picture::along_ramp(&RAMP, shade, SHADES)
}

/// Short enough for a label, and without the two characters that XML forbids and a name may have.
fn shortened(name: &str) -> String {
    let mut characters = name.chars().filter(|character| !matches!(character, '\u{FFFE}' | '\u{FFFF}'));
    let shown: String = characters.by_ref().take(MAX_LABEL_CHARACTERS).collect();
    if characters.next().is_some() { shown + "…" } else { shown }
}
