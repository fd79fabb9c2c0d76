//! From the lengths that a method finds to what the user asked for: it undoes the reweighting and the scale, applies the
//! limit, checks the range, and then stores and sums.

use std::ops::RangeInclusive;

use crate::cost::{Cells, for_each_variant};
use crate::input::EXACT_IN_F64;
use crate::job::Job;
use crate::length::{Exact, Length, vectorised};
use crate::row::Row;
use crate::{Cost, NO_PREDECESSOR, NumberType, Statistics, Total, cost};

/// The columns that go through all the steps together, within the first-level cache.
pub(crate) const CHUNK: usize = 128;
const FAR: f64 = f64::INFINITY;

pub(crate) struct Finisher<'a, C> {
    pub(crate) job: &'a Job<'a>,
    potentials: Option<&'a [C]>,
    limit: f64,
    /// The types that a distance might overflow.
    ranges: Vec<(NumberType, RangeInclusive<f64>)>,
}

impl<'a, C: Exact> Finisher<'a, C> {
    /// `potentials` are those that the lengths were reweighted by.
    pub(crate) fn new(job: &'a Job<'a>, potentials: Option<&'a [C]>) -> Self {
        let model = job.model;
        let widest = if model.is_whole() { NumberType::I64 } else { NumberType::F64 };
        let types = [model.forced_type.unwrap_or(widest)].into_iter().chain(job.cell_type);
        let may_leave = |range: &RangeInclusive<f64>| {
            (model.survey.negative() && *range.start() == 0.0) || !model.is_below(range.end() * 0.999)
        };
        let ranges = types.map(|number_type| (number_type, number_type.range())).filter(|(_, range)| may_leave(range));
        let limit = job.limit.map_or(FAR, Total::to_f64);
        let limit = if model.is_f32() { limit as f32 as f64 } else { limit };
        Self { job, potentials, limit, ranges: ranges.collect() }
    }

    /// The limit, if a method may sum its own lengths up to it in place of calling `put`. Its sums then include the
    /// origin's own zero.
    pub(crate) fn limit_for_direct_sums(&self) -> Option<f64> {
        let Job { model, cell_type, distinct_targets, targets, .. } = self.job;
        let unchanged = self.potentials.is_none() && model.scale == 1.0 && self.ranges.is_empty();
        let simple = cell_type.is_none() && *distinct_targets == targets.len() && self.limit >= 0.0;
        (unchanged && simple).then_some(self.limit)
    }

    /// Adds two such sums: exactly, if distances are whole.
    pub(crate) fn add(&self, one: Total, other: Total) -> Total {
        match self.job.model.is_whole() {
            true => Total::Integer(cost::floor(one) + cost::floor(other)),
            false => Total::Float(one.to_f64() + other.to_f64()),
        }
    }

    /// Completes a row with sums that a method made itself.
    pub(crate) fn put_direct_sums(&self, row: &mut Row<'_>, count: u64, sum: Total, longest: Total) {
        if let Some(statistics) = &mut row.statistics {
            statistics.add(count.saturating_sub(self.job.columns_of[row.source as usize].into()), sum, longest);
        }
    }

    /// Whether a search may stop at this length, since it and all longer ones are past the limit.
    #[inline]
    pub(crate) fn is_past_limit(&self, length: C) -> bool {
        self.job.limit.is_some() && self.potentials.is_none() && self.distance(0, 0, length).is_none()
    }

    /// The distance that a length stands for. `None` if there is no route within the limit.
    pub(crate) fn distance(&self, source: u32, target: u32, length: C) -> Option<Total> {
        if C::IS_WIDE {
            return self.whole_distance(source, target, length).map(Total::Integer);
        }
        let mut distance = [length.float()];
        self.restore(source, &[target], &mut distance);
        (distance[0] < FAR).then(|| self.job.model.total(distance[0]))
    }

    /// The first type that cannot report a distance.
    pub(crate) fn overflowed_type(&self, distance: Total) -> Option<NumberType> {
        let overflows = |(number_type, range): &&(NumberType, RangeInclusive<f64>)| match distance {
            Total::Integer(distance) => !number_type.reports(distance),
            _ => !range.contains(&distance.to_f64()),
        };
        self.ranges.iter().find(overflows).map(|(number_type, _)| *number_type)
    }

    /// Completes a row's columns from `first` on, given their lengths.
    pub(crate) fn put(&self, row: &mut Row<'_>, first: usize, lengths: &[C]) {
        for (first, lengths) in (first..).step_by(CHUNK).zip(lengths.chunks(CHUNK)) {
            self.put_chunk(row, first, &self.job.targets[first..][..lengths.len()], lengths);
        }
    }

    /// Completes a row's columns, given the lengths to every node.
    pub(crate) fn put_from_all(&self, row: &mut Row<'_>, lengths: &[C]) {
        self.put_nodes(row, &self.job.targets, lengths);
    }

    /// As `put_from_all`, with `targets` in place of the job's. That suits a row with only statistics.
    pub(crate) fn put_nodes(&self, row: &mut Row<'_>, targets: &[u32], lengths: &[C]) {
        let mut gathered = [C::FAR; CHUNK];
        for (first, targets) in (0..).step_by(CHUNK).zip(targets.chunks(CHUNK)) {
            gathered.iter_mut().zip(targets).for_each(|(length, &target)| *length = lengths[target as usize]);
            self.put_chunk(row, first, targets, &gathered[..targets.len()]);
        }
    }

    /// Completes a row's predecessors, given those of every node with a length below `FAR`.
    pub(crate) fn put_tree(&self, row: &mut Row<'_>, lengths: &[C], tree: &[u32]) {
        let (source, nodes) = (row.source, row.predecessors.len() as u32);
        // The only node past the user's that a route has is its own start.
        let original = |node: u32| if node < nodes { node } else { source };
        if self.job.limit.is_none() {
            for ((cell, &length), &before) in row.predecessors.iter_mut().zip(lengths).zip(tree) {
                *cell = if length < C::FAR { original(before) } else { NO_PREDECESSOR };
            }
        } else {
            // After a negative edge, a route within the limit may have passed nodes that are beyond it.
            row.predecessors.fill(NO_PREDECESSOR);
            for mut node in (0..nodes).filter(|&node| self.distance(source, node, lengths[node as usize]).is_some()) {
                while node != source && row.predecessors[node as usize] == NO_PREDECESSOR {
                    let before = original(tree[node as usize]);
                    (row.predecessors[node as usize], node) = (before, before);
                }
            }
        }
        row.predecessors[source as usize] = NO_PREDECESSOR;
    }

    #[inline]
    fn put_chunk(&self, row: &mut Row<'_>, first: usize, targets: &[u32], lengths: &[C]) {
        if C::IS_WIDE {
            return self.put_wide(row, first, targets, lengths);
        }
        let model = self.job.model;
        let unchanged = self.potentials.is_none() && model.scale == 1.0 && !model.is_f32() && self.limit == FAR;
        let mut buffer;
        let distances = match C::as_floats(lengths).filter(|_| unchanged) {
            Some(distances) => distances,
            None => {
                buffer = [FAR; CHUNK];
                let distances = &mut buffer[..lengths.len()];
                distances.iter_mut().zip(lengths).for_each(|(distance, length)| *distance = length.float());
                self.restore(row.source, targets, distances);
                distances
            }
        };

        for (number_type, range) in &self.ranges {
            let overflows = |distance: &f64| (*distance < FAR) & !range.contains(distance);
            if distances.iter().fold(false, |any, distance| any | overflows(distance)) {
                let culprits = targets.iter().zip(distances).filter(|(_, distance)| overflows(distance));
                culprits.for_each(|(&target, _)| row.note_overflow(target, *number_type));
            }
        }
        if let Some(cells) = &mut row.cells {
            for_each_variant!(Cells, cells, cells => store(&mut cells[first..], distances));
        }
        for ((second, &distance), length) in row.seconds.iter_mut().skip(first).zip(distances).zip(lengths) {
            *second = if distance < FAR { length.second() } else { FAR };
        }
        if let Some(statistics) = &mut row.statistics {
            add_up(statistics, row.source, targets, distances);
        }
    }

    /// Turns lengths into distances. One that is too large for the number type stays finite, and out of its range.
    #[inline]
    fn restore(&self, source: u32, targets: &[u32], distances: &mut [f64]) {
        let model = self.job.model;
        if let Some(potentials) = self.potentials {
            let start = potentials[source as usize].float();
            for (distance, &target) in distances.iter_mut().zip(targets) {
                *distance += potentials[target as usize].float() - start;
            }
        }
        if model.scale != 1.0 {
            let reached = distances.iter_mut().filter(|distance| **distance < FAR);
            reached.for_each(|distance| *distance = (*distance / model.scale).clamp(f64::MIN, f64::MAX));
        }
        if model.is_f32() {
            let round = |distance: f64| if (distance as f32).is_finite() { distance as f32 as f64 } else { distance };
            distances.iter_mut().for_each(|distance| *distance = round(*distance));
        }
        distances.iter_mut().for_each(|distance| *distance = if *distance > self.limit { FAR } else { *distance });
    }

    fn whole_distance(&self, source: u32, target: u32, length: C) -> Option<i128> {
        let potential = |node: u32| self.potentials.map_or(0, |potentials| potentials[node as usize].whole());
        let distance = (length < C::FAR).then(|| length.whole() + potential(target) - potential(source));
        distance.filter(|&distance| self.job.limit.is_none_or(|limit| distance <= cost::floor(limit)))
    }

    fn put_wide(&self, row: &mut Row<'_>, first: usize, targets: &[u32], lengths: &[C]) {
        for ((column, &target), &length) in (first..).zip(targets).zip(lengths) {
            let distance = self.whole_distance(row.source, target, length);
            if let Some(number_type) = distance.and_then(|distance| self.overflowed_type(Total::Integer(distance))) {
                row.note_overflow(target, number_type);
            }
            if let Some(cells) = &mut row.cells {
                for_each_variant!(Cells, cells, cells => cells[column] = cell_of(distance));
            }
            if let Some(second) = row.seconds.get_mut(column) {
                *second = distance.map_or(FAR, |_| length.second());
            }
            if let (Some(statistics), Some(distance)) = (&mut row.statistics, distance.map(Total::Integer)) {
                statistics.add((target != row.source).into(), distance, distance);
            }
        }
    }
}

fn cell_of<T: Cost>(distance: Option<i128>) -> T {
    distance.map_or(T::NO_EDGE, T::from_whole)
}

vectorised! {
    fn store<T: Cost>(cells: &mut [T], distances: &[f64]) {
        cells.iter_mut().zip(distances).for_each(|(cell, &distance)| *cell = T::from_float(distance));
    }
}

/// Adds a chunk of distances to an origin's statistics.
fn add_up(statistics: &mut Statistics, source: u32, targets: &[u32], distances: &[f64]) {
    let [count, sum, longest, shortest] = fold_chunk(source, targets, distances);
    let may_be_rounded = longest.max(-shortest) * CHUNK as f64 >= EXACT_IN_F64;
    let sum = match statistics.total {
        // The origin's own distance is zero, and adds nothing.
        Total::Integer(_) if may_be_rounded => {
            Total::Integer(distances.iter().filter(|&&distance| distance < FAR).map(|&distance| distance as i128).sum())
        }
        _ => Total::Float(sum),
    };
    statistics.add(count as u64, sum, Total::Float(longest));
}

vectorised! {
    /// The count, the sum, the largest and the least of the finite distances to other nodes. The order of the sum does
    /// not depend on the processor's vectors.
    fn fold_chunk(source: u32, targets: &[u32], distances: &[f64]) -> [f64; 4] {
        const WIDTH: usize = 8;
        let mut padded = [FAR; CHUNK];
        for ((padded, &distance), &target) in padded.iter_mut().zip(distances).zip(targets) {
            *padded = if target == source { FAR } else { distance };
        }
        let (mut count, mut sum, mut negated, mut least) = ([0.0; WIDTH], [0.0; WIDTH], [FAR; WIDTH], [FAR; WIDTH]);
        for group in &padded.as_chunks::<WIDTH>().0[..distances.len().div_ceil(WIDTH)] {
            for (lane, &distance) in group.iter().enumerate() {
                count[lane] += if distance < FAR { 1.0 } else { 0.0 };
                sum[lane] += if distance < FAR { distance } else { 0.0 };
                negated[lane] = negated[lane].least(if distance < FAR { -distance } else { FAR });
                least[lane] = least[lane].least(distance);
            }
        }
        let lowest = |lanes: [f64; WIDTH]| lanes.into_iter().fold(FAR, f64::least);
        [count.iter().sum(), sum.iter().sum(), -lowest(negated), lowest(least)]
    }
}
