//! Describes a set of positions along one axis.

use std::ops::Range;

use super::spots::{cost_of_choosing, cost_of_number};
use crate::index_set::IndexSet;

/// How many runs are spelled out.
const LISTED: usize = 6;
/// How many positions a period is guessed from.
const SAMPLE: usize = 1024;
/// Every period up to this is tried, and beyond it the powers of two and the distances between the first runs.
const SHORT_PERIODS: usize = 64;

#[derive(Clone)]
pub(super) enum Form {
    All,
    Range(Range<usize>),
    /// This many positions at the start of the axis, and this many at its end.
    Ends(usize, usize),
    /// Those in `span` whose remainder by `period` is one of the `len` from `first` on, which may wrap around.
    Periodic {
        period: usize,
        first: usize,
        len: usize,
        span: Range<usize>,
    },
    /// `count` runs, which all start and end at multiples of `block`.
    Runs {
        first: Vec<Range<usize>>,
        count: usize,
        block: usize,
    },
}

/// Some positions out of `of`, which include all that are hit.
#[derive(Clone)]
pub(super) struct Lines {
    pub form: Form,
    pub of: usize,
    pub size: usize,
    /// What it takes to name them.
    pub cost: f64,
}

impl Lines {
    /// Every description of the hit positions, of which there must be some.
    pub(super) fn candidates(hit: &IndexSet, of: usize) -> Vec<Self> {
        let all = Self { form: Form::All, of, size: of, cost: 0.5 };
        if hit.count() == of {
            return vec![all];
        }
        let span = hit.span();
        let ranges = [0..span.end, span.start..of, span].map(|range| Self::range(range, of));
        let (ends, runs) = Self::ends_and_runs(hit, of);
        [all].into_iter().chain(ranges).chain([ends, Self::periodic(hit, of), runs].into_iter().flatten()).collect()
    }

    /// The candidate that costs least, with `misfit` giving the further cost of each size.
    pub(super) fn cheapest(candidates: Vec<Self>, misfit: impl Fn(usize) -> f64) -> Option<Self> {
        candidates.into_iter().min_by(|a, b| (a.cost + misfit(a.size)).total_cmp(&(b.cost + misfit(b.size))))
    }

    fn range(range: Range<usize>, of: usize) -> Self {
        let start = cost_of_number(range.start).min((of as f64).ln());
        let end = cost_of_number(of - range.end).min(cost_of_number(range.len() - 1));
        Self { size: range.len(), form: Form::Range(range), of, cost: 1.0 + start + end }
    }

    fn ends_and_runs(hit: &IndexSet, of: usize) -> (Option<Self>, Option<Self>) {
        let (mut gap, mut end, mut edges, mut count) = (0..0, None, 0, 0);
        for run in hit.runs() {
            if let Some(end) = end.filter(|&end| run.start - end > gap.len()) {
                gap = end..run.start;
            }
            edges |= run.start | if run.end == of { 0 } else { run.end };
            (end, count) = (Some(run.end), count + 1);
        }
        if count < 2 {
            return (None, None);
        }
        let (start, end) = (gap.start, of - gap.end);
        let cost = 1.0 + cost_of_number(start - 1) + if start == end { 0.5 } else { cost_of_number(end) };
        let ends = Self { form: Form::Ends(start, end), of, size: start + end, cost };

        let (block, size) = (1 << edges.trailing_zeros(), hit.count());
        let blocks = of.div_ceil(block);
        let by_blocks = cost_of_choosing(blocks, size.div_ceil(block)).min(cost_of_choosing(blocks + 1, 2 * count));
        let form = Form::Runs { first: hit.runs().take(LISTED).collect(), count, block };
        (Some(ends), Some(Self { form, of, size, cost: 3.0 + cost_of_number(count) + by_blocks }))
    }

    fn periodic(hit: &IndexSet, of: usize) -> Option<Self> {
        let (span, sample) = (hit.span(), hit.spread(SAMPLE));
        let starts: Vec<_> = hit.runs().take(4).map(|run| run.start).collect();
        let powers = (1..of.ilog2()).map(|power| 1 << power);
        let periods = (2..=SHORT_PERIODS).chain(powers).chain(starts.windows(2).map(|two| two[1] - two[0]));
        let cost = |period: usize, len: usize| {
            let named = if period.is_power_of_two() { 3.0 } else { 1.0 + cost_of_number(period) };
            named + (period as f64).ln() + cost_of_number((len - 1).min(period - len))
        };
        let guesses = periods.filter(|&period| period < span.len()).map(|period| {
            let (clear, gap) = widest_gap(&sample, period);
            let len = period - gap;
            (sample.len() as f64 * (period as f64 / len as f64).ln() - cost(period, len), period, clear)
        });
        let (_, period, clear) = guesses.filter(|guess| guess.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;

        // Counted from a remainder that looks clear, the hit ones do not wrap around.
        let turned = hit.iter().map(|position| (position + period - clear) % period);
        let (low, high) = turned.fold((period, 0), |(low, high), turned| (low.min(turned), high.max(turned)));
        let (first, len) = ((clear + low) % period, high - low + 1);
        let below = |end: usize| (end + period - first) / period * len + ((end + period - first) % period).min(len);
        let cost = cost(period, len) + cost_of_number(span.start / period) + cost_of_number((of - span.end) / period);
        let size = below(span.end) - below(span.start);
        // Any long gap recurs once or twice by chance.
        let is_shown = span.len() >= 4 * period || 20 * hit.count() >= 19 * size;
        (len < period && is_shown).then_some(Self { form: Form::Periodic { period, first, len, span }, of, size, cost })
    }

    /// How deep these lines reach from the start and from the end, if they lie only at the ends and thinly.
    pub(super) fn border(&self) -> Option<(usize, usize)> {
        let depths = match &self.form {
            Form::Range(range) if range.start == 0 => (range.end, 0),
            Form::Range(range) if range.end == self.of => (0, range.len()),
            &Form::Ends(start, end) => (start, end),
            _ => return None,
        };
        (depths.0.max(depths.1) <= (self.of / 4).clamp(1, 8)).then_some(depths)
    }

    pub(super) fn period(&self) -> Option<usize> {
        if let Form::Periodic { period, .. } = self.form { Some(period) } else { None }
    }

    /// The lines in words, such as "the first 2 rows". `noun` takes an s in the plural.
    pub(super) fn name(&self, noun: &str) -> String {
        let some = |count: usize| if count == 1 { noun.to_owned() } else { format!("{count} {noun}s") };
        match &self.form {
            Form::All => format!("all {noun}s"),
            Form::Range(range) if self.of > 3 && range.len() + 1 == self.of => {
                format!("every {noun} but the {}", if range.start == 0 { "last" } else { "first" })
            }
            Form::Range(range) if range.start == 0 => format!("the first {}", some(range.end)),
            Form::Range(range) if range.end == self.of && range.len() == 1 => format!("the last {noun}"),
            Form::Range(range) if range.end == self.of => {
                format!("the last {}, from {} on", some(range.len()), range.start)
            }
            Form::Range(range) => format!("{noun}{} {}", if range.len() == 1 { "" } else { "s" }, span_name(range)),
            &Form::Ends(start, end) if start == end => format!("the first and last {}", some(start)),
            &Form::Ends(start, end) => format!("the first {} and the last {}", some(start), some(end)),
            &Form::Periodic { period, first, len, ref span } => {
                let which = match first + len {
                    _ if first == 0 => format!("the first {}", some(len)),
                    end if end == period => format!("the last {}", some(len)),
                    end if end == period + len / 2 && len % 2 == 0 => format!("the first and last {}", some(len / 2)),
                    end if end > period => {
                        format!("the first {} and the last {}", some(end - period), some(period - first))
                    }
                    end => format!("{noun}{} {}", if len == 1 { "" } else { "s" }, span_name(&(first..end))),
                };
                let is_partial = span.start >= period || self.of - span.end >= period;
                let within = if is_partial { format!(", from {}", span_name(span)) } else { String::new() };
                format!("{which} of every {period}{within}")
            }
            Form::Runs { first, count, block } => {
                let list = first.iter().map(span_name).collect::<Vec<_>>().join(", ");
                let more = if *count > LISTED { format!(" and more, {} in all", self.size) } else { String::new() };
                let blocks = if *block >= 4 { format!(", in whole blocks of {block}") } else { String::new() };
                format!("{noun}s {list}{more}{blocks}")
            }
        }
    }
}

fn span_name(range: &Range<usize>) -> String {
    if range.len() == 1 { range.start.to_string() } else { format!("{} to {}", range.start, range.end - 1) }
}

/// The middle and the length of the longest stretch of remainders that no position has.
fn widest_gap(positions: &[usize], period: usize) -> (usize, usize) {
    let mut remainders: Vec<_> = positions.iter().map(|position| position % period).collect();
    remainders.sort_unstable();
    remainders.dedup();
    remainders.push(remainders[0] + period);
    let gaps = remainders.windows(2).map(|two| ((two[0] + two[1]) / 2 % period, two[1] - two[0] - 1));
    gaps.max_by_key(|gap| gap.1).unwrap_or((0, 0))
}
