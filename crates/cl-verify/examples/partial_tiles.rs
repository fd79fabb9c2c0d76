//! A tiled transpose that forgets its partial tiles, and what the comparison makes of it.

use cl_verify::{Error, Shape, Tolerance, compare_shaped, random, reference};

const TILE: usize = 32;

fn faulty_transpose(input: &[f32], output: &mut [f32], rows: usize, columns: usize) {
    for row in 0..rows / TILE * TILE {
        for column in 0..columns / TILE * TILE {
            output[column * rows + row] = input[row * columns + column];
        }
    }
}

fn report() -> Result<String, Error> {
    let (rows, columns) = (500, 1000);
    let input = random::uniform(1, rows * columns, 0.0f32..10.0);
    let expected = reference::transpose(&input, rows, columns)?;

    let mut actual = vec![0.0; input.len()];
    faulty_transpose(&input, &mut actual, rows, columns);

    Ok(compare_shaped(&actual, &expected, &Shape::new(&[columns, rows]), Tolerance::default()).to_string())
}

fn main() -> Result<(), Error> {
    println!("{}", report()?);
    Ok(())
}

#[test]
fn the_readme_shows_this_report() {
    assert!(include_str!("../README.md").replace('\r', "").contains(&report().unwrap()));
}
