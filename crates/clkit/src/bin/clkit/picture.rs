//! Pictures of few colours, for the heat map and the error plot.

use std::io::Write;

use anyhow::Result;

pub(crate) type Colour = [u8; 3];

/// One of `shades` even steps from a ramp's first colour to its last.
pub(crate) fn along_ramp(ramp: &[Colour], shade: u8, shades: u8) -> Colour {
    let place = f64::from(shade) / f64::from(shades - 1) * (ramp.len() - 1) as f64;
    let below = (place as usize).min(ramp.len() - 2);
    let share = place - below as f64;
    std::array::from_fn(|channel| {
        let (from, to) = (f64::from(ramp[below][channel]), f64::from(ramp[below + 1][channel]));
        (from + (to - from) * share).round() as u8
    })
}

/// A number for a legend or a cell, to about four digits.
pub(crate) fn label(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        1e-3..1e3 => format!("{value:.3e}").parse().unwrap_or(value).to_string(),
        1e3..1e6 => format!("{value:.0}"),
        _ => format!("{value:.2e}"),
    }
}

/// `pixel` gives the index into the palette for a row and a column.
pub(crate) fn write_png(
    writer: &mut dyn Write,
    (width, height): (usize, usize),
    palette: impl Iterator<Item = Colour>,
    pixel: impl Fn(usize, usize) -> u8,
) -> Result<()> {
    let mut encoder = png::Encoder::new(writer, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.flatten().collect::<Vec<u8>>());
    let pixels: Vec<u8> = (0..width * height).map(|index| pixel(index / width, index % width)).collect();
    let mut image = encoder.write_header()?;
    image.write_image_data(&pixels)?;
    Ok(image.finish()?)
}
