//! What passes along each edge when `trips` split evenly over their shortest routes.
//!
//! Every way counts the routes to each node on its way out, and hands the demand back in proportion to them. `brandes`
//! does so on a search. `host` and `device` do so on a sweep of the hierarchy, in the order of a `tour`. `choice` picks
//! among them, and each fills a `tally`.

mod brandes;
mod choice;
mod device;
mod host;
mod lanes;
mod routes_from;
mod sweep;
pub(crate) mod tally;
mod tour;
pub(crate) mod trips;

use self::choice::Way;
use self::sweep::BackwardSweep;
use self::tally::Tally;
use self::trips::Trips;
use super::job::Job;
use crate::metric::counting::routes::ArcRoutes;
use crate::{Approach, Error, Method, Place, Result};

/// The tally has a load for each link, in the order of `Weights::each_from`.
pub(crate) fn load(job: &Job<'_>, trips: &Trips<'_>) -> Result<(Tally, Approach)> {
    // Every way takes time for each row, and little for each column.
    let turned = (2 * trips.columns.len() < trips.rows.len()).then(|| trips.turned()).transpose()?;
    let trips = turned.as_ref().unwrap_or(trips);
    let (way, seconds) = choice::choose(job, trips)?;
    let Way::Sweep { lists, limit, shortcuts, device, unpacking } = way else {
        job.meter.expect(seconds.wall);
        job.meter.begin(seconds.wall);
        return Ok((brandes::load(job, trips, seconds.alone)?, Approach::on_host(Method::Dijkstra)));
    };

    job.meter.expect(seconds.wall + 2.0 * unpacking);
    job.meter.begin(unpacking);
    let routes = job.metric.arc_routes.get_or_make(|| ArcRoutes::new(shortcuts, lists, &job.meter))?;

    job.meter.begin(seconds.wall);
    let turned = trips.is_turned.then(|| shortcuts.turned());
    let sweep = BackwardSweep { job, trips, shortcuts: turned.as_ref().unwrap_or(shortcuts), routes, limit };
    let on_host = |passed_over_device| -> Result<_> {
        let approach = Approach { passed_over_device, ..Approach::on_host(Method::Elimination) };
        Ok((host::load(sweep, seconds.alone)?, approach))
    };
    let (mut tally, approach) = match device.map(|queue| device::load(sweep, &queue)) {
        None => on_host(None)?,
        Some(Err(Error::Device(reason))) if job.place == Place::Auto => on_host(Some(reason))?,
        Some(on_device) => on_device?,
    };

    job.meter.begin(unpacking);
    if trips.is_turned {
        tally.loads.rotate_left(shortcuts.down.edges());
    }
    tally.loads = routes.unpack(shortcuts, &mut tally.loads, &job.meter)?;
    Ok((tally, approach))
}
