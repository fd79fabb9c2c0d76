//! From the lengths that a method finds to the distances that a question takes: it undoes the reweighting and the
//! units, applies the limit, and checks the range.

use std::ops::RangeInclusive;

use cl_graph::CostType;

use super::job::{Job, Routing, Wants};
use super::row::{Columns, Found, Row};
use super::trace::{Known, Tracer};
use crate::cost::with_type;
use crate::length::{Exact, LaneType, vectorised};
use crate::metric::lists::Lists;
use crate::metric::potentials::Potentials;
use crate::{NumberType, Result, Total, Weight};

/// The columns that go through all the steps together, within the first-level cache.
pub(crate) const CHUNK: usize = 128;
const FAR: f64 = f64::INFINITY;

/// The sum of a chunk's first `count` terms, after which come zeros. Its order does not depend on the processor's vectors.
#[inline(always)]
pub(crate) fn sum_chunk(terms: &[f64; CHUNK], count: usize) -> f64 {
    const WIDTH: usize = 8;
    let mut lanes = [0.0; WIDTH];
    for group in &terms.as_chunks::<WIDTH>().0[..count.div_ceil(WIDTH)] {
        lanes.iter_mut().zip(group).for_each(|(lane, term)| *lane += term);
    }
    lanes.iter().sum()
}

pub(crate) struct Finisher<'a> {
    pub(crate) job: &'a Job<'a>,
    potentials: Option<&'a Potentials>,
    /// The types that a distance might overflow.
    ranges: Vec<(NumberType, RangeInclusive<f64>)>,
}

impl<'a> Finisher<'a> {
    /// For reweighted lengths, as all are but Floyd-Warshall's.
    pub(crate) fn new(job: &'a Job<'a>) -> Result<Self> {
        Ok(Self::with_potentials(job, job.metric.potentials(&job.meter)?))
    }

    pub(crate) fn with_potentials(job: &'a Job<'a>, potentials: Option<&'a Potentials>) -> Self {
        let weights = job.weights;
        let widest = if weights.units.is_whole { NumberType::I64 } else { NumberType::F64 };
        let types = [weights.forced_type.unwrap_or(widest)].into_iter().chain(job.cell_type);
        let may_leave = |range: &RangeInclusive<f64>| {
            let lacks_negatives = weights.survey.is_negative() && *range.start() == 0.0;
            lacks_negatives || !weights.is_below(range.end() * 0.999 * weights.units.factor)
        };
        let ranges =
            types.map(|number_type| (number_type, range_of(number_type))).filter(|(_, range)| may_leave(range));
        Self { job, potentials, ranges: ranges.collect() }
    }

    /// The longest reweighted length from an origin that can still lead to something within the limit.
    pub(crate) fn bound_from<C: Exact>(&self, source: u32) -> C {
        self.limit_plus(self.potentials.map(|potentials| potentials.depth(source)))
    }

    /// The longest reweighted length to a destination that can be within the limit, from whichever origin.
    pub(crate) fn bound_to<C: Exact>(&self, target: u32) -> C {
        self.limit_plus(self.potentials.map(|potentials| potentials.gain(target, potentials.lowest)))
    }

    fn limit_plus<C: Exact>(&self, more: Option<C>) -> C {
        C::new(self.job.limit.length, self.job.limit.whole, FAR).plus(more.unwrap_or(C::ZERO))
    }

    /// The distance that a length stands for. `None` if there is no route within the limit.
    pub(crate) fn distance<C: Exact>(&self, source: u32, target: u32, length: C) -> Option<Total> {
        let gain = self.potentials.map_or(C::ZERO, |potentials| potentials.gain(source, target));
        let (length, limit, units) = (length.plus(gain), self.job.limit, self.job.weights.units);
        if C::IS_WIDE {
            return (length < C::FAR && length.whole() <= limit.whole).then(|| Total::Integer(length.whole()));
        }
        (length.float() < FAR && length.float() <= limit.length).then(|| match units.is_whole {
            true => Total::Integer(length.whole()),
            false => Total::Float(units.distance(length.float()).min(limit.distance)),
        })
    }

    /// The first type that cannot report a distance.
    pub(crate) fn overflowed_type(&self, distance: Total) -> Option<NumberType> {
        let overflows = |(number_type, range): &&(NumberType, RangeInclusive<f64>)| match (distance, number_type) {
            (Total::Integer(whole), NumberType::I64) => {
                !i64::try_from(whole).is_ok_and(|whole| i64::RANGE.contains(&whole))
            }
            _ => !range.contains(&distance.to_f64()),
        };
        let is_rounded = |whole: i128| whole as f64 as i128 != whole && self.job.weights.came_as_integers();
        let rounding = self.job.cell_type.filter(|&cell_type| {
            cell_type == NumberType::F64 && matches!(distance, Total::Integer(whole) if is_rounded(whole))
        });
        self.ranges.iter().find(overflows).map(|(number_type, _)| *number_type).or(rounding)
    }

    /// The limit, if a method may sum its own lengths up to it, and call `put_sums`.
    pub(crate) fn limit_for_sums(&self) -> Result<Option<f64>> {
        let (job, units) = (self.job, self.job.weights.units);
        let unchanged = self.potentials.is_none() && (units.is_exact || units.factor == 1.0) && self.ranges.is_empty();
        if job.wants != Wants::Sums || !unchanged || job.limit.length < 0.0 {
            return Ok(None);
        }
        let columns = job.columns()?;
        Ok(job.targets.iter().all(|&target| columns.span(target).len() == 1).then_some(job.limit.length))
    }

    /// Adds two such sums: exactly, if lengths are whole.
    pub(crate) fn add(&self, one: Total, other: Total) -> Total {
        match self.job.weights.units.is_exact {
            true => Total::Integer(one.floor() + other.floor()),
            false => Total::Float(one.to_f64() + other.to_f64()),
        }
    }

    /// Completes a row with sums that a method made itself, which include the origin's own zero.
    pub(crate) fn put_sums(&self, row: &mut Row<'_>, count: u64, sum: Total, longest: f64) -> Result<()> {
        let own = self.job.columns()?.span(row.source).len() as u64;
        row.sink.take_sums(count.saturating_sub(own), sum, Total::Float(longest.min(self.job.limit.distance)));
        Ok(())
    }

    /// Hands over a row's columns from `first` on, given their lengths.
    pub(crate) fn put<C: Exact>(&self, row: &mut Row<'_>, first: usize, lengths: &[C]) -> Result<()> {
        (first..).step_by(CHUNK).zip(lengths.chunks(CHUNK)).try_for_each(|(first, lengths)| {
            self.put_chunk(row, Columns::From(first), &self.job.targets[first..][..lengths.len()], lengths)
        })
    }

    /// Completes a row with some of its columns. The others are out of reach.
    pub(crate) fn put_listed<C: Exact>(&self, row: &mut Row<'_>, columns: &[u32], lengths: &[C]) -> Result<()> {
        row.sink.clear();
        let mut buffer = [0; CHUNK];
        columns.chunks(CHUNK).zip(lengths.chunks(CHUNK)).try_for_each(|(columns, lengths)| {
            let mut targets = columns;
            if !self.job.has_every_target() {
                buffer
                    .iter_mut()
                    .zip(columns)
                    .for_each(|(target, &column)| *target = self.job.targets[column as usize]);
                targets = &buffer[..columns.len()];
            }
            self.put_chunk(row, Columns::Listed(columns), targets, lengths)
        })
    }

    /// Completes a row, given the lengths to every node. Any routes are traced in `lists`, by those lengths if
    /// `lengths_show_routes`, and otherwise by a search.
    pub(crate) fn put_from_all<C: Exact>(
        &self,
        row: &mut Row<'_>,
        lengths: &[C],
        lists: Option<&Lists<C>>,
        lengths_show_routes: bool,
    ) -> Result<()> {
        let job = self.job;
        let mut gathered = [C::FAR; CHUNK];
        for (first, targets) in (0..).step_by(CHUNK).zip(job.targets.chunks(CHUNK)) {
            gathered.iter_mut().zip(targets).for_each(|(length, &target)| *length = lengths[target as usize]);
            self.put_chunk(row, Columns::From(first), targets, &gathered[..targets.len()])?;
        }
        // Paired lengths trace nothing, and this spares them the code.
        if const { !matches!(C::LANE, LaneType::Pair) }
            && let Some(lists) = lists.filter(|_| job.traces())
        {
            let (source, mut tracer) = (row.source, Tracer::lent(job)?);
            let known = if lengths_show_routes { Known::All(lengths) } else { Known::Nothing };
            let goals = job.goals(0).filter(|_| job.routing == Routing::ToTargets);
            let tree = tracer.trace(job, lists, job.start_of(source), goals, known)?;
            match job.limit.is_set() {
                true => row.sink.take_tree(tree, &|node| self.distance(source, node, lengths[node as usize]).is_some()),
                false => row.sink.take_tree(tree, &|node| lengths[node as usize] < C::FAR),
            }
        }
        Ok(())
    }

    #[inline]
    fn put_chunk<C: Exact>(
        &self,
        row: &mut Row<'_>,
        columns: Columns<'_>,
        targets: &[u32],
        lengths: &[C],
    ) -> Result<()> {
        if C::IS_WIDE {
            return self.put_wide(row, columns, targets, lengths);
        }
        if let Some(lengths) = C::as_floats(lengths) {
            return self.put_floats(row, columns, targets, lengths, &[]);
        }
        let (mut firsts, mut seconds, units) = ([FAR; CHUNK], [FAR; CHUNK], self.job.weights.along_units[0]);
        for ((first, second), length) in firsts.iter_mut().zip(&mut seconds).zip(lengths) {
            (*first, *second) = (length.float(), length.second() / units.factor);
        }
        self.put_floats(row, columns, targets, &firsts[..lengths.len()], &seconds[..lengths.len()])
    }

    fn put_floats(
        &self,
        row: &mut Row<'_>,
        columns: Columns<'_>,
        targets: &[u32],
        lengths: &[f64],
        seconds: &[f64],
    ) -> Result<()> {
        let (limit, units, source) = (self.job.limit, self.job.weights.units, row.source);
        let (mut restored, mut converted);
        let mut lengths = lengths;
        if self.potentials.is_some() || limit.is_set() {
            restored = [FAR; CHUNK];
            let potentials = self.potentials.map(|potentials| &potentials.floats[..]);
            restore(&mut restored, lengths, (source, targets), potentials, limit.length);
            lengths = &restored[..targets.len()];
        }
        let mut distances = lengths;
        if !units.is_as_given() || limit.distance < FAR {
            converted = [FAR; CHUNK];
            convert(&mut converted, lengths, self.job);
            distances = &converted[..targets.len()];
        }

        for (number_type, range) in &self.ranges {
            let overflows = |at: &usize| (lengths[*at] < FAR) & !range.contains(&distances[*at]);
            if (0..targets.len()).fold(false, |any, at| any | overflows(&at)) {
                (0..targets.len()).filter(overflows).for_each(|at| row.note_overflow(targets[at], *number_type));
            }
        }
        let lengths = if units.is_exact { lengths } else { distances };
        row.sink.take(&Found { source, columns, targets, distances, lengths, wholes: &[], seconds })
    }

    fn put_wide<C: Exact>(
        &self,
        row: &mut Row<'_>,
        columns: Columns<'_>,
        targets: &[u32],
        lengths: &[C],
    ) -> Result<()> {
        let (mut distances, mut wholes, source) = ([FAR; CHUNK], [0; CHUNK], row.source);
        for (at, (&target, &length)) in targets.iter().zip(lengths).enumerate() {
            let Some(distance) = self.distance(source, target, length) else { continue };
            self.overflowed_type(distance).inspect(|&number_type| row.note_overflow(target, number_type));
            (distances[at], wholes[at]) = (distance.to_f64(), distance.floor());
        }
        let (distances, wholes) = (&distances[..targets.len()], &wholes[..targets.len()]);
        row.sink.take(&Found { source, columns, targets, distances, lengths: distances, wholes, seconds: &[] })
    }
}

/// The distances that a type can report.
fn range_of(number_type: NumberType) -> RangeInclusive<f64> {
    match number_type {
        NumberType::F32 => f32::MIN.into()..=f32::MAX.into(),
        NumberType::F64 => f64::MIN..=f64::MAX,
        _ => with_type!(number_type, T => T::RANGE.start().to_float()..=T::RANGE.end().to_float()),
    }
}

vectorised! {
    /// Undoes the reweighting, and applies the limit.
    fn restore(restored: &mut [f64], lengths: &[f64], ends: (u32, &[u32]), potentials: Option<&[f64]>, limit: f64) {
        let within_limit = |length: f64| if length > limit { FAR } else { length };
        let Some(potentials) = potentials else {
            return restored.iter_mut().zip(lengths).for_each(|(restored, &length)| *restored = within_limit(length));
        };
        let at_source = potentials[ends.0 as usize];
        for ((restored, length), &target) in restored.iter_mut().zip(lengths).zip(ends.1) {
            *restored = within_limit(length + (at_source - potentials[target as usize]));
        }
    }
}

vectorised! {
    fn convert(distances: &mut [f64], lengths: &[f64], job: &Job<'_>) {
        let (units, most) = (job.weights.units, job.limit.distance);
        for (distance, &length) in distances.iter_mut().zip(lengths) {
            let found = units.distance(length);
            *distance = if (found > most) & (length < FAR) { most } else { found };
        }
    }
}
