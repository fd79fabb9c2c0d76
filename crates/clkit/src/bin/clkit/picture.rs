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
