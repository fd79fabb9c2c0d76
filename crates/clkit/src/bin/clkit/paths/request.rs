//! All that one run asks of a network, and the order in which it is answered.

use anyhow::{Result, ensure};
use cl_paths::Statistics;

use super::files::Layout;
use super::listing::list_distances;
use super::pairs::Pairs;
use super::report::Answers;
use super::summary::Summary;
use super::{Contents, Outputs, Question, Report, Scope, Selection, Solver, centrality, lists, loads, reach, tables};
use crate::terminal;

/// The most chosen distances that the report lists. More belong in a file.
const MOST_LISTED_AS_TEXT: usize = 1000;
const MOST_LISTED_AS_JSON: usize = 100_000;

pub(crate) struct Request {
    pub(crate) selection: Selection,
    pub(crate) question: Question,
    /// The ends of the routes that the report shows.
    pub(crate) routes: Vec<[usize; 2]>,
    /// The pairs that the user wants a summary of.
    pub(crate) summary: Option<Scope>,
    /// How many nearest origins each destination gets.
    pub(crate) nearest: usize,
    pub(crate) json: bool,
}

impl Request {
    /// Refuses the files that it would have nothing to put in.
    pub(crate) fn ensure_fills(&self, outputs: &Outputs) -> Result<()> {
        let has_routes = !self.routes.is_empty() || matches!(self.question, Question::Pairs(_));
        ensure!(
            has_routes || !outputs.has(Contents::RouteEdges),
            "--route-edges needs routes: pass --pairs or --route"
        );
        ensure!(
            self.selection.chooses_origins || !outputs.has(Contents::Nearest),
            "--nearest needs origins: pass --from or --from-file"
        );
        ensure!(self.selection.cells() > 0 || !outputs.any(Contents::is_plot), "the graph has no nodes to plot");
        Ok(())
    }

    /// Asks the network all that is wanted, and puts the files in place.
    pub(crate) fn answer<'a>(&self, solver: &Solver<'a>, mut outputs: Outputs) -> Result<Report<'a>> {
        let (selection, mut answers) = (&self.selection, Answers::default());
        match &self.question {
            Question::Table => answers = self.answer_table(solver, &mut outputs)?,
            Question::Pairs(pairs) => {
                let pairs = Pairs::solve(solver, pairs, outputs.has(Contents::RouteEdges))?;
                outputs.write(Contents::Answer, |output| pairs.write_distances(solver, output))?;
                outputs.write(Contents::RouteEdges, |output| pairs.write_edges(solver, output))?;
                answers.distances = (self.json && !outputs.has_answers()).then_some(pairs.listed);
            }
            Question::Accessibility(values, decay) => outputs.write(Contents::Answer, |output| {
                reach::write_accessibility(solver, selection, values, *decay, output)
            })?,
            Question::Loads(trips) => answers.trips = Some(loads::write_loads(solver, selection, trips, &mut outputs)?),
        }
        outputs.write(Contents::Labels, |output| lists::write_labels(solver, output))?;
        let report = Report::solved(solver, answers, self.json)?;
        outputs.commit()?;
        Ok(report)
    }

    /// Answers all that is about the selection's own pairs, and finds the routes.
    fn answer_table(&self, solver: &Solver<'_>, outputs: &mut Outputs) -> Result<Answers> {
        let (selection, mut answers) = (&self.selection, Answers::default());
        outputs.ensure_room(solver, selection)?;
        let lists_distances = selection.is_chosen() && !outputs.has_answers() && self.can_list();
        ensure!(
            !solver.has_along() || lists_distances || !self.routes.is_empty() || outputs.any(Contents::is_along),
            "nothing would show the sums of --along; add --along-output or --route"
        );
        centrality::write_centrality(solver, selection, outputs)?;

        // Whatever solves the selection also gives each origin's statistics.
        let (needs_table, mut origins) = (outputs.any(Contents::needs_table), None);
        if needs_table {
            origins = Some(tables::write_tables(solver, selection, outputs)?);
        } else if lists_distances {
            let (listed, statistics) = list_distances(solver, selection)?;
            (answers.distances, origins) = (Some(listed), Some(statistics));
        } else if outputs.has(Contents::Statistics) {
            origins = Some(solver.statistics(selection)?);
        }
        answers.summary = self.summary(solver, outputs, origins.as_deref())?;

        let origins = origins.unwrap_or_default();
        outputs.write(Contents::Statistics, |output| lists::write_statistics(solver, selection, &origins, output))?;
        outputs.write(Contents::Nearest, |output| lists::write_nearest(solver, selection, self.nearest, output))?;
        // A table that was solved for another file has filled this one too.
        if !needs_table {
            let in_reach = Contents::Distances(Layout::InReach);
            outputs.write(in_reach, |output| reach::write_in_reach(solver, selection, output))?;
        }
        if !self.routes.is_empty() {
            answers.routes = Pairs::solve(solver, &self.routes, true)?;
            outputs.write(Contents::RouteEdges, |output| answers.routes.write_edges(solver, output))?;
        }
        Ok(answers)
    }

    /// `origins` has the statistics of the selection's origins, if something else has found them.
    fn summary(
        &self,
        solver: &Solver<'_>,
        outputs: &Outputs,
        origins: Option<&[Statistics]>,
    ) -> Result<Option<Summary>> {
        let selection = &self.selection;
        if self.summary == Some(Scope::All) && selection.is_chosen() {
            return Summary::solve(solver, &Selection::all(solver.nodes())).map(Some);
        }
        if let Some(origins) = origins {
            return Ok(Some(Summary::of(solver, selection, origins)));
        }
        // It would take a pass of its own, which may be far longer than the answer took.
        let is_routes_alone = !self.routes.is_empty() && !selection.is_chosen();
        match self.summary {
            Some(Scope::Chosen) if is_routes_alone => Ok(None),
            None if outputs.any(Contents::is_centrality) => Ok(None),
            None if is_routes_alone || outputs.has(Contents::Nearest) => Summary::solve_if_quick(solver, selection),
            _ => Summary::solve(solver, selection).map(Some),
        }
    }

    /// Whether the report has room for the selection's distances. If not, a note says so.
    fn can_list(&self) -> bool {
        let most = if self.json { MOST_LISTED_AS_JSON } else { MOST_LISTED_AS_TEXT };
        let chosen = self.selection.cells();
        if chosen > most {
            terminal::note(format_args!(
                "note: {chosen} distances are too many to list; -o FILE writes them, and -o - prints them as CSV"
            ));
        }
        chosen <= most
    }
}
