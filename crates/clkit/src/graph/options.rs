//! The flags that say how to read a graph.

/// How to read a graph.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// Every edge runs both ways
    #[arg(long)]
    pub undirected: bool,
}
