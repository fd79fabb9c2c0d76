//! What rates are counted in.

/// What one run does, which its rate is counted in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Work {
    /// Bytes read plus bytes written.
    Bytes(f64),
    /// Add-and-min updates.
    Updates(f64),
}

/// What a rate counts each second.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Unit {
    /// See [`Work::Bytes`].
    #[serde(rename = "bytes/s")]
    Bytes,
    /// See [`Work::Updates`].
    #[serde(rename = "updates/s")]
    Updates,
}

impl Work {
    /// The rate of doing this in `seconds`; `None` where no time was measured.
    pub(crate) fn rate(self, seconds: f64) -> Option<(f64, Unit)> {
        let (amount, unit) = match self {
            Self::Bytes(bytes) => (bytes, Unit::Bytes),
            Self::Updates(updates) => (updates, Unit::Updates),
        };
        (seconds > 0.0).then_some((amount / seconds, unit))
    }
}
