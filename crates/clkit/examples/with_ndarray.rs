//! clkit on `ndarray`'s arrays, with no copy: each algorithm takes and fills their row-major slices.

use clkit::cl_core::Queue;
use clkit::cl_paths::{Network, Query};
use clkit::cl_verify::{Tolerance, assert_close};
use clkit::{cl_fwht, cl_transpose};
use ndarray::{Array2, array};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    const NO_ROAD: f64 = f64::INFINITY;
    let roads = array![[0.0, 4.0, 9.0], [NO_ROAD, 0.0, 1.5], [2.0, NO_ROAD, 0.0]];
    let network = Network::from_matrix(roads.nrows(), cells(&roads))?;
    let mut minutes = Array2::<f64>::zeros((2, 3));
    network.fill(&Query::new().with_sources(&[0, 2]), cells_mut(&mut minutes))?;
    assert_eq!(minutes, array![[0.0, 4.0, 5.5], [2.0, 6.0, 0.0]]);
    println!("From two depots:\n{minutes}");

    let queue = Queue::new()?;
    let signals = Array2::from_shape_fn((3, 4), |(row, column)| (row * column) as f32);
    let (rows, columns) = signals.dim();

    let mut spectra = Array2::zeros((rows, columns));
    let each_row = cl_fwht::Plan::new(&queue, &cl_fwht::Spec::new(columns).with_batch(rows))?;
    each_row.run(cells(&signals), cells_mut(&mut spectra))?;
    let hadamard = array![[1., 1., 1., 1.], [1., -1., 1., -1.], [1., 1., -1., -1.], [1., -1., -1., 1.]];
    assert_close(cells(&spectra), cells(&signals.dot(&hadamard)), Tolerance::exact());

    let turned = cl_transpose::transpose(&queue, cells(&spectra), rows, columns)?;
    let turned = Array2::from_shape_vec((columns, rows), turned)?;
    assert_eq!(turned, spectra.t());
    println!("Each signal's spectrum, as a column:\n{turned}");
    Ok(())
}

/// A view with other strides needs `as_standard_layout` first.
fn cells<T>(array: &Array2<T>) -> &[T] {
    array.as_slice().expect("a new array is row-major")
}

fn cells_mut<T>(array: &mut Array2<T>) -> &mut [T] {
    array.as_slice_mut().expect("a new array is row-major")
}

#[test]
fn it_runs() {
    main().unwrap();
}
